// Generated from the Rust api by `make generate`. Do not edit.

export type ProjectOperations = {
  thread: { argument: ThreadQuery; result: ThreadPage };
  feed: { argument: FeedQuery; result: FeedPage };
  newRun: { argument: NewRunRequest; result: NewRun };
  pastRuns: { argument: null; result: Array<PastRun> };
  pastRun: { argument: PastRunId; result: PastRunTexts };
  pastThread: { argument: PastThreadQuery; result: ThreadPage };
};

export type MachineOperations = {
  workspaces: { argument: null; result: Array<WorkspaceSummary> };
  addWorkspace: { argument: WorkspacePath; result: WorkspaceSummary };
  forgetWorkspace: { argument: WorkspacePath; result: null };
  rebuildWorkspaces: { argument: null; result: Array<WorkspaceSummary> };
};

export type ApiError = { kind: ErrorKind,
/**
 * The cause, as a sentence.
 */
message: string,
/**
 * The next step, as a sentence.
 */
hint: string, };

export type Change = {
/**
 * The project's folder; `None` for the machine's own files.
 */
project: string | null, topic: Topic, };

/**
 * The files after a piece of work, and how that work changed them.
 */
export type Changes = { from: Snapshot, to: Snapshot, stat: DiffStat, commit: string | null, };

export type DiffStat = { files: number,
/**
 * How many of `files` did not exist before.
 */
created: number, insertions: number, deletions: number, };

export type ErrorKind = "invalid" | "not_found" | "untrusted" | "refused" | "needs_confirmation" | "ceiling" | "busy" | "conflict" | "disk_full" | "system";

export type FeedFilter = {
/**
 * This level and those above it.
 */
level?: Level,
/**
 * A type such as `loop.budget`, or a family such as `loop`.
 */
type?: string, participant?: string,
/**
 * Text in the type, the task or the message, in any case.
 */
search?: string, };

export type FeedPage = {
/**
 * Oldest first.
 */
events: Array<RunEvent>,
/**
 * Where older events may be, unless the log's start was reached.
 */
older: LogPosition | null,
/**
 * How far the log was read; `None` while it is empty.
 */
newer: LogPosition | null, };

export type FeedQuery = { filter?: FeedFilter,
/**
 * A page's `newer`: gives the oldest events since. Without it, the newest events are given.
 */
after?: LogPosition,
/**
 * A page's `older`: gives the events just before that page.
 */
before?: LogPosition,
/**
 * 200 unless given, and 1,000 at most.
 */
limit?: number, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Level = "info" | "warn" | "error";

/**
 * A place in the log that stays right when the log rotates.
 */
export type LogPosition = {
/**
 * Names a file by its first line, which a rename does not change.
 */
generation: string, offset: number, };

export type NewRun = {
/**
 * The folder that holds the run which was put away.
 */
archive: string, warnings: Array<string>, };

export type NewRunRequest = {
/**
 * Leave `memory.md` as it is. It is copied to the archive either way.
 */
keepMemory?: boolean, };

export type PastRun = {
/**
 * The day on which it was put away, then `-2`, `-3` for later ones that day.
 */
id: string,
/**
 * Its folder.
 */
path: string,
/**
 * The first line of its goal.
 */
title: string, status: Status,
/**
 * The first line of its report: why it ended.
 */
headline: string, reason: Reason | null, startedAt: string | null, turns: number, spend: Spend, };

export type PastRunId = { id: string, };

export type PastRunTexts = { run: PastRun, goal: string, memory: string, };

export type PastThreadQuery = {
/**
 * The past run.
 */
id: string,
/**
 * Only posts with a higher id.
 */
after?: number,
/**
 * Only posts with a lower id.
 */
before?: number,
/**
 * The newest this many of those; 50 unless given, and 500 at most.
 */
limit?: number, };

export type Post = {
/**
 * Rises by one with each post; the store assigns it.
 */
id: number, ts: string, from: string, text: string, kind: PostKind,
/**
 * Whom the author addressed, or named to go next.
 */
next?: string, task?: string,
/**
 * The turn it was written in.
 */
turn?: string, provider?: string,
/**
 * Absolute paths of the images that `text` names.
 */
attachments?: Array<string>,
/**
 * Names a post that the daemon owed, so that a restart never writes it twice.
 */
key?: string, };

export type PostKind = "claim" | "checks_passed" | "checks_failed" | "accepted" | "rejected" | "gate" | "proposal" | "wait" | "message";

/**
 * The event that stopped the run or made it wait.
 */
export type Reason = { type: string, message: string, ts: string,
/**
 * The config key whose limit was reached.
 */
key: string | null, };

export type RunEvent = { ts: string, level: Level, type: string, message: string, role?: string, task?: string, data?: JsonValue, };

/**
 * The files at one moment.
 */
export type Snapshot = {
/**
 * The id of the checkpoint that holds them.
 */
checkpoint: string,
/**
 * A hash of their contents: equal trees are equal files.
 */
tree: string, };

/**
 * One stretch of a run, and one line of `turns.jsonl`.
 */
export type Span = {
/**
 * For a turn, what its posts hold in `turn`.
 */
id: string, kind: SpanKind, startedAt: string, endedAt: string,
/**
 * Time awake, which leaves out any sleep in between.
 */
seconds: number,
/**
 * A turn that ended well, or a command that passed.
 */
ok: boolean, participant?: string, provider?: string,
/**
 * The first line of a turn's post, a command, or the reason for a wait.
 */
label: string, usage?: Usage, changes?: Changes, };

export type SpanKind = "turn" | "audit" | "check" | "gate" | "limited" | "waiting";

export type Spend = {
/**
 * Billed dollars, of the turns that reported a cost.
 */
costUsd: number,
/**
 * What the use covered by a subscription would have cost.
 */
coveredUsd: number, inputTokens: number, outputTokens: number,
/**
 * Turns whose cost is unknown, and so is missing from `cost_usd`.
 */
unpricedTurns: number, };

export type Status = "idle" | "running" | "waiting" | "paused" | "awaiting_user" | "gated" | "completed" | "stopped" | "crashed" | "interrupted";

export type ThreadPage = {
/**
 * Oldest first.
 */
posts: Array<Post>,
/**
 * The finished turns that those posts were written in, with their cost and changes.
 */
turns: Array<Span>,
/**
 * Whether the query matches posts older than these.
 */
more: boolean, };

export type ThreadQuery = {
/**
 * Only posts with a higher id.
 */
after?: number,
/**
 * Only posts with a lower id.
 */
before?: number,
/**
 * The newest this many of those; 50 unless given, and 500 at most.
 */
limit?: number, };

export type Topic = "status" | "thread" | "feed" | "notices" | "checkpoints" | "setup" | "machine";

/**
 * What one turn used.
 */
export type Usage = {
/**
 * `None` when the provider does not say.
 */
costUsd: number | null,
/**
 * A subscription covers it, so it is not billed.
 */
covered: boolean,
/**
 * Cached tokens included.
 */
inputTokens: number, outputTokens: number, };

export type WorkspacePath = { path: string, };

export type WorkspaceSummary = {
/**
 * The project's folder.
 */
path: string, name: string, status: Status,
/**
 * Whose turn is open, or due.
 */
turn: string | null,
/**
 * Why the run is at rest or waiting.
 */
reason: Reason | null,
/**
 * Turns that ended well.
 */
turns: number, spend: Spend,
/**
 * When the run last did something; for a project with no run, when it was listed.
 */
updatedAt: string,
/**
 * The run cannot go on without the user, or has left them a notice.
 */
needsUser: boolean, openNotices: number,
/**
 * The folder is gone.
 */
missing: boolean, trusted: boolean, };
