// Generated from the Rust api by `make generate`. Do not edit.

export type ProjectOperations = {
  send: { argument: SendRequest; result: Delivery };
  takeBackMessage: { argument: MessageKey; result: null };
  sendToTasks: { argument: TasksMessage; result: SentToTasks };
  trustPreview: { argument: null; result: TrustPreview };
  trust: { argument: null; result: null };
  initPlan: { argument: null; result: InitPlan };
  readiness: { argument: null; result: Readiness };
  sandbox: { argument: null; result: SandboxState };
  turnOffSandbox: { argument: null; result: null };
  init: { argument: InitOptions; result: Initialised };
  config: { argument: null; result: Config<Settings> };
  setConfig: { argument: SetKey; result: Config<Settings> };
  unsetConfig: { argument: UnsetKey; result: Config<Settings> };
  team: { argument: null; result: Team };
  saveParticipant: { argument: SaveParticipant; result: Team };
  removeParticipant: { argument: ParticipantId; result: Team };
  saveDefaultTeam: { argument: null; result: DefaultTeam };
  adoptDefaultTeam: { argument: null; result: Team };
  goal: { argument: null; result: EditedText };
  saveGoal: { argument: SaveText; result: EditedText };
  memory: { argument: null; result: EditedText };
  saveMemory: { argument: SaveText; result: EditedText };
  heldEdits: { argument: null; result: Array<HeldEdit> };
  acceptEdits: { argument: ShownEdits; result: Array<HeldEdit> };
  discardEdits: { argument: ShownEdits; result: Array<HeldEdit> };
  status: { argument: null; result: RunStatus };
  start: { argument: StartRequest; result: Started };
  pause: { argument: null; result: Delivery };
  stop: { argument: null; result: Delivery };
  approve: { argument: Answer; result: Delivery };
  deny: { argument: Answer; result: Delivery };
  notices: { argument: null; result: Array<ListedNotice> };
  answerNotice: { argument: NoticeAnswer; result: Delivery };
  agreeNotice: { argument: NoticeId; result: Delivery };
  holdNotice: { argument: NoticeId; result: Delivery };
  dismissNotice: { argument: NoticeId; result: Delivery };
  reopenNotice: { argument: NoticeId; result: Delivery };
  reopenHeldNotice: { argument: NoticeId; result: Delivery };
  correctNotice: { argument: NoticeAnswer; result: Delivery };
  report: { argument: null; result: Report };
  timeline: { argument: null; result: Array<Span> };
  check: { argument: null; result: Array<CheckResult> };
  prove: { argument: ProveRequest; result: BranchReport };
  branches: { argument: null; result: Array<string> };
  thread: { argument: ThreadQuery; result: ThreadPage };
  feed: { argument: FeedQuery; result: FeedPage };
  payers: { argument: null; result: Array<Payer> };
  rehearse: { argument: RehearsalRequest | null; result: Rehearsal };
  doctor: { argument: null; result: Array<Finding> };
  attach: { argument: NewAttachment; result: Attachment };
  attachment: { argument: AttachmentQuery; result: AttachedImage };
  changes: { argument: null; result: RunChanges };
  diff: { argument: DiffQuery; result: Diff };
  patch: { argument: PatchQuery; result: Patch };
  checkpoints: { argument: null; result: Checkpoints };
  checkpoint: { argument: NewCheckpoint; result: Taken };
  restorePreview: { argument: RestoreTarget; result: Restore };
  restore: { argument: RestoreRequest; result: Restore };
  land: { argument: LandRequest; result: Landed };
  sync: { argument: null; result: Synced };
  checkLog: { argument: LogQuery; result: string };
  pullRequestPreview: { argument: PullRequestOptions; result: PullRequestPreview };
  openPullRequest: { argument: PullRequestOptions; result: Published };
  pullRequestFeedback: { argument: null; result: Feedback };
  refreshPullRequest: { argument: null; result: PullRequest | null };
  watchPullRequests: { argument: null; result: null };
  taskPullRequests: { argument: PublishTasks; result: Array<TaskPullRequest> };
  addIssues: { argument: NewIssueTasks; result: IssueTasks };
  openIssues: { argument: IssueQuery; result: Array<OpenIssue> };
  backlog: { argument: null; result: BacklogReport };
  tasks: { argument: null; result: Array<TaskRow> };
  task: { argument: TaskId; result: TaskDetails };
  splitTasks: { argument: TaskList; result: Array<string> };
  readTasks: { argument: TaskList; result: ListReading };
  addTasks: { argument: TaskList; result: AddedTasks };
  editTask: { argument: TaskEdit; result: null };
  moveTask: { argument: TaskMove; result: null };
  retryTask: { argument: RetryTask; result: null };
  undropTask: { argument: TaskId; result: null };
  dropTask: { argument: TaskId; result: DroppedTask };
  startBacklog: { argument: BacklogStart; result: Started };
  applyTrialFix: { argument: AddToKey; result: null };
  allowTrialNeeds: { argument: Array<Need>; result: null };
  pauseBacklog: { argument: null; result: Delivery };
  stopBacklog: { argument: null; result: Delivery };
  resetBacklogSpend: { argument: null; result: null };
  landTasks: { argument: LandTasks; result: Array<TaskLanding> };
  landVerifiedTasks: { argument: LandTasks; result: Array<TaskLanding> };
  undoTask: { argument: UndoTask; result: UndoneTask };
  forgetTaskMemory: { argument: TaskId; result: Array<string> };
  reviewList: { argument: null; result: null };
  closeListReview: { argument: Array<RemarkAnswer>; result: null };
  planTasks: { argument: PlanGoal; result: string };
  approvePlan: { argument: PlanApproval; result: Array<string> };
  discardPlan: { argument: TaskId; result: null };
  newRun: { argument: NewRunRequest; result: NewRun };
  pastRuns: { argument: null; result: Array<PastRun> };
  pastRun: { argument: PastRunId; result: PastRunTexts };
  pastThread: { argument: PastThreadQuery; result: ThreadPage };
  browserLogin: { argument: BrowserLogin; result: null };
};

export type MachineOperations = {
  revokeTrust: { argument: TrustedFolder; result: Revoked };
  trustedFolders: { argument: null; result: Array<string> };
  readSetting: { argument: SetKey; result: JsonValue };
  machineConfig: { argument: null; result: Config<MachineSettings> };
  setMachineConfig: { argument: SetKey; result: Config<MachineSettings> };
  configSchema: { argument: SchemaRequest; result: JsonValue };
  defaultTeam: { argument: null; result: DefaultTeam };
  resetDefaultTeam: { argument: null; result: DefaultTeam };
  createBacklogDemo: { argument: null; result: string };
  testNotification: { argument: null; result: Array<string> };
  providers: { argument: null; result: Array<ProviderInfo> };
  adoptProvider: { argument: Adoption; result: Array<string> };
  forgetProvider: { argument: ProviderId; result: Array<string> };
  quota: { argument: null; result: Array<QuotaMeter> };
  clearQuota: { argument: ProviderId; result: null };
  workspaces: { argument: null; result: Array<WorkspaceSummary> };
  addWorkspace: { argument: WorkspacePath; result: WorkspaceSummary };
  forgetWorkspace: { argument: WorkspacePath; result: null };
  rebuildWorkspaces: { argument: null; result: Array<WorkspaceSummary> };
  pairing: { argument: null; result: Pairing | null };
  startServer: { argument: ServeRequest; result: Pairing };
  stopServer: { argument: null; result: boolean };
  rotateToken: { argument: null; result: Pairing | null };
};

export type Access = "read" | "write";

export type Action = {
/**
 * A few words, fit for a button.
 */
label: string, } & ({ "kind": "start" } | { "kind": "resume" } | { "kind": "pause" } | { "kind": "stop" } | { "kind": "stay_awake" } | { "kind": "raise", key: string, value: number, } | { "kind": "add_to_setting", key: string, values: Array<string>, } | { "kind": "start_anyway" } | { "kind": "approve", id: string, } | { "kind": "deny", id: string, } | { "kind": "reply" } | { "kind": "write_goal" } | { "kind": "set_up" } | { "kind": "trust" } | { "kind": "log_in", provider: string, command: string, } | { "kind": "install", provider: string, command: string, } | { "kind": "fix_sandbox", advice: string, command: string, } | { "kind": "turn_off_sandbox" } | { "kind": "allow", needs: Array<Need>, } | { "kind": "land" } | { "kind": "sync" } | { "kind": "sync_or_land_anyway" } | { "kind": "land_all" } | { "kind": "undo" } | { "kind": "retry" } | { "kind": "start_over" } | { "kind": "edit" } | { "kind": "move" } | { "kind": "drop" } | { "kind": "review_edits" } | { "kind": "open_team" } | { "kind": "open_report" } | { "kind": "open_thread" } | { "kind": "open_notices" } | { "kind": "open_checkpoints" } | { "kind": "open_settings" } | { "kind": "open_doctor" });

/**
 * `activity.json`: what the open job is doing now.
 */
export type Activity = {
/**
 * The id of the job that it belongs to.
 */
job: string, text: string, since: string, };

export type AddToKey = {
/**
 * A key that holds a list, such as `copy`.
 */
key: string, values: Array<string>, };

export type AddedTasks = {
/**
 * The ids of the new tasks.
 */
added: Array<string>,
/**
 * The ids of the tasks that the list's other items already are.
 */
known: Array<string>, };

export type Adoption = { id: string,
/**
 * Put it first, so that it serves every participant that names no provider.
 */
first?: boolean, };

export type Answer = {
/**
 * The gate or proposal that the user was shown; without it, the one that is pending now.
 */
id?: string,
/**
 * For `deny`: what the team is told.
 */
reason?: string, };

export type ApiError = { kind: ErrorKind,
/**
 * The cause, as a sentence.
 */
message: string,
/**
 * The next step, as a sentence for a terminal.
 */
hint: string,
/**
 * The next step as a control. A window shows this in place of `hint`.
 */
action?: Action, };

export type AttachedImage = { mimeType: string, base64: string, };

export type Attachment = {
/**
 * What `send` takes in `attachments`, and a post gives back.
 */
path: string, };

export type AttachmentQuery = {
/**
 * As a post has it.
 */
path: string,
/**
 * The past run that the post belongs to, if it is not of the present one.
 */
run?: string, };

export type BacklogReport = {
/**
 * In the user's order.
 */
tasks: Array<TaskRow>, plan: ProposedPlan | null,
/**
 * The reading of the list, until the user has answered it.
 */
review: ListReview | null,
/**
 * Where the project was, if it left open tasks there, and how to get them back.
 */
moved?: string, status: Status,
/**
 * The counts, as a sentence.
 */
headline: string,
/**
 * Why it is paused or waiting.
 */
cause: string | null,
/**
 * What the user can do to the whole backlog, best first.
 */
actions: Array<Action>, counts: TaskCounts, openNotices: number,
/**
 * A plan awaits the user's answer.
 */
planAwaits: boolean,
/**
 * What the tasks count against the ceiling.
 */
spend: Spend,
/**
 * What the project's own run counts against it too.
 */
runSpend: Spend,
/**
 * The tasks have no ceiling on their cost but the project's.
 */
sharesCeiling: boolean, settings: BacklogSettings,
/**
 * The branch that tasks land in.
 */
base: string | null, at: string | null, until: string | null, suspendAt: string | null, landing: LandingProgress | null,
/**
 * The trial of a fresh checkout, which comes before the first turn.
 */
trial: TrialStatus | null,
/**
 * `None` while nothing is known of the completed tasks as a whole.
 */
integration: Together | null, };

/**
 * How a project's tasks run together. `limits` bound each of them.
 */
export type BacklogSettings = {
/**
 * Tasks that run at once. Two to four work best, and quota usually binds first.
 */
lanes: number,
/**
 * Dollars billed for all tasks together, planning included. Unless it is set, the tasks and the project's own run share one ceiling.
 */
maxCostUsd: number | null,
/**
 * Input and output tokens of all tasks together. Unless it is set, they share the run's ceiling.
 */
maxTokens: number | null,
/**
 * Merge and check the completed tasks during the night, and give one that does not fit back to its team.
 */
integrate: boolean,
/**
 * Land a task with its own commits, or as one commit.
 */
land: LandAs, };

export type BacklogStart = {
/**
 * When to begin, as `HH:MM` on the machine's clock; at once unless given.
 */
at?: string | null,
/**
 * The stop time, likewise. `none` clears the one that was given before.
 */
until?: string | null,
/**
 * The user agrees to start although `config.json` does not parse.
 */
confirm?: boolean,
/**
 * Begin without a trial of a fresh checkout, whatever the last one found.
 */
anyway?: boolean,
/**
 * Unless `at` is given, begin at the time that the last start asked for.
 */
keepTime?: boolean, };

export type BacklogSummary = { status: Status,
/**
 * The counts, as a sentence.
 */
headline: string,
/**
 * Why it is paused or waiting.
 */
cause: string | null,
/**
 * What the user can do to the whole backlog, best first.
 */
actions: Array<Action>, counts: TaskCounts, openNotices: number,
/**
 * A plan awaits the user's answer.
 */
planAwaits: boolean,
/**
 * What the tasks count against the ceiling.
 */
spend: Spend,
/**
 * What the project's own run counts against it too.
 */
runSpend: Spend,
/**
 * The tasks have no ceiling on their cost but the project's.
 */
sharesCeiling: boolean, settings: BacklogSettings,
/**
 * The branch that tasks land in.
 */
base: string | null, at: string | null, until: string | null, suspendAt: string | null, landing: LandingProgress | null,
/**
 * The trial of a fresh checkout, which comes before the first turn.
 */
trial: TrialStatus | null,
/**
 * `None` while nothing is known of the completed tasks as a whole.
 */
integration: Together | null, };

export type Badge = { level: BadgeLevel, label: string, };

export type BadgeLevel = "unverified" | "doubts" | "audited" | "checked" | "partial" | "proved";

export type BranchMode = "new" | "current";

export type BranchReport = {
/**
 * Why the proof does not hold. `None` if it does.
 */
refusal: string | null,
/**
 * The commit that the change starts from.
 */
baseCommit: string,
/**
 * The first line of the goal.
 */
title: string, goal: string,
/**
 * What was asked for, and how each was shown.
 */
criteria: Array<Criterion>,
/**
 * `None` unless the changed lines were tried.
 */
toRead: LinesToRead | null,
/**
 * What a careful reviewer should look at first, a sentence each. Honest work has none.
 */
doubts: Array<string>,
/**
 * What the proof does not show, the most serious first.
 */
gaps: Array<Gap>,
/**
 * `None` if no check gave a result for each test.
 */
tests: TestReport | null, badge: Badge,
/**
 * The six steps, in their order.
 */
proof: Array<ProofStep>,
/**
 * The commit that the evidence is about.
 */
provedCommit: string | null,
/**
 * The last stop's message, or the present status if the run has gone on since.
 */
headline: string, status: Status, reason: Reason | null,
/**
 * The run is complete, and a check or an auditor stands behind what would land.
 * With doubts, it takes an auditor.
 */
verified: boolean,
/**
 * The latest checks and verdicts.
 */
evidence: Evidence | null,
/**
 * What weakens the evidence, a sentence each.
 */
caveats: Array<string>,
/**
 * `None` when it cannot be read; a caveat then says why.
 */
changes: RunChanges | null,
/**
 * The latest turns that changed files, oldest first.
 */
work: Array<Span>,
/**
 * Those that are open or held.
 */
notices: Array<Notice>, gate: Gate | null, proposal: Proposal | null,
/**
 * The files whose edits await `accept`.
 */
heldEdits: Array<string>, startedAt: string | null, turns: number, spend: Spend, seconds: Seconds, participants: { [key in string]: Share }, limits: Limits,
/**
 * What confined the turns and checks; `None` until one has run.
 */
sandbox: string | null,
/**
 * As the forge last described it.
 */
pullRequest: PullRequest | null,
/**
 * Where the job of `pullRequests` stands, or why a merge did not land the work.
 */
pullRequestNote: string | null, };

export type BrowserLogin = {
/**
 * The page to open: an `http` or `https` address.
 */
url: string, };

export type Change = {
/**
 * The project's folder; `None` for the machine's own files.
 */
project: string | null, topic: Topic, };

/**
 * The files after a piece of work, and how that work changed them.
 */
export type Changes = { from: Snapshot, to: Snapshot, stat: DiffStat, commit: string | null, };

export type CheckResult = { command: string,
/**
 * `None` if it was ended, or could not start.
 */
exitCode: number | null,
/**
 * The end of its output, after any earlier lines that report failures.
 */
output: string, seconds: number, checkpoint: string | null,
/**
 * The path of its whole output.
 */
log: string | null,
/**
 * `None` if its runner gave no result for each test.
 */
tests: TestSummary | null, };

/**
 * The project's files at one moment, which a restore can bring back.
 */
export type Checkpoint = { id: string, ts: string,
/**
 * Its name for people: the user's label, the first line of a turn's post, or the like.
 */
label: string, kind: CheckpointKind,
/**
 * A hash of the files: equal trees are equal files.
 */
tree: string,
/**
 * The files before the changes that `stat` counts. The first checkpoint has none.
 */
from?: Snapshot, stat: DiffStat,
/**
 * How many paths it does not hold, such as files over 10 MiB.
 */
skipped: number,
/**
 * Who made the changes.
 */
author?: string,
/**
 * The turn that made them.
 */
turn?: string,
/**
 * The commit that the repository was at.
 */
head?: string, };

export type CheckpointKind = "start" | "work" | "labelled" | "safety" | "restored" | "edits";

export type Checkpoints = {
/**
 * Oldest first.
 */
checkpoints: Array<Checkpoint>,
/**
 * The last restore, while it can be undone.
 */
undo: Undo | null, };

/**
 * The forge's checks of a commit, taken together. The greatest of them stands for all.
 */
export type Ci = "none" | "passed" | "pending" | "failed" | "unknown";

/**
 * A participant's word that the goal is met.
 */
export type Claim = { from: string, provider: string, summary: string,
/**
 * A fingerprint of the goal that it was made of.
 */
goal: string,
/**
 * Why the work rightly changes what the existing tests expect.
 */
testChanges: string | null,
/**
 * Why tests that failed before the work may go on failing.
 */
knownFailures: string | null, };

export type Commit = { id: string, ts: string, subject: string, };

export type Config<T> = {
/**
 * The file's full path. It need not exist.
 */
file: string,
/**
 * What is in force: every key, with its default where the file has no good value.
 */
values: T, problems: Array<Problem>,
/**
 * The file does not parse. No key can be changed until it is fixed in an editor.
 */
unparsable: boolean,
/**
 * The file has an edit that `values` leaves out until it is accepted; see `heldEdits`.
 */
held: boolean,
/**
 * The tasks have no ceiling of their own, and share the run's.
 */
oneCeiling: boolean, };

/**
 * Which of the two `config.json` files is meant.
 */
export type ConfigScope = "project" | "machine";

/**
 * How a turn or a check was confined.
 */
export type Confined = {
/**
 * `bubblewrap` or `Seatbelt`.
 */
by: string, openNetwork: boolean, };

/**
 * How tightly the vendor's own guards are set; `docs/providers.md` has each vendor's meaning.
 */
export type Confinement = "tight" | "standard" | "loose";

export type Criterion = { text: string, state: CriterionState,
/**
 * What the evidence showed, or why it does not count.
 */
detail: string, tests: Array<string>, command: string | null,
/**
 * The end of what the command printed at the claim, and the path of all of it.
 */
output: string | null, log: string | null,
/**
 * The paths of the pictures that it left.
 */
pictures: Array<string>, };

/**
 * From the worst to the best.
 */
export type CriterionState = "open" | "unmet" | "judged" | "kept" | "shown";

export type DaemonStatus = { alive: boolean,
/**
 * The supervisor's.
 */
pid: number | null, };

export type DefaultTeam = { participants: Array<Participant>,
/**
 * The user has saved no team, so this is AutoDev's own.
 */
builtIn: boolean,
/**
 * The ids of the own providers that come with it.
 */
providers: Array<string>, problems: Array<Problem>, };

/**
 * Whether a daemon was there to act on a request. Otherwise it is queued, or had nothing to act on.
 */
export type Delivery = { delivered: boolean, };

/**
 * How two states of the files differ.
 */
export type Diff = {
/**
 * The tree before; with `to`, it is what `patch` takes.
 */
from: string, to: string, stat: DiffStat,
/**
 * Changed tests first, and generated files last; each by path.
 */
files: Array<FileChange>,
/**
 * Which of the deleted `files` became which of the added ones.
 */
renames: Array<Rename>,
/**
 * For the whole run: what it changed beyond `files`, which does not land.
 */
notLanding: Array<LeftOut>, };

/**
 * Which changes to show. A checkpoint is named by its id or its label.
 */
export type DiffQuery = { "type": "run" } | { "type": "checkpoint", id: string, } | { "type": "turn", id: string, } | { "type": "range", from: string, to: string | null, };

export type DiffStat = { files: number,
/**
 * How many of `files` did not exist before.
 */
created: number, insertions: number, deletions: number, };

/**
 * In JSON it is its sentence, which reads back as [`DoubtKind::Stored`].
 */
export type Doubt = string;

export type DroppedTask = {
/**
 * Where its work stays.
 */
branch: string | null, warnings: Array<string>, };

export type EditedText = {
/**
 * The file as it is on disk, with line feeds; empty if there is none.
 */
text: string,
/**
 * Names this text; a save hands it back.
 */
version: string,
/**
 * The file has an edit that is not in force, and cannot be saved until that is accepted or
 * discarded; see `heldEdits`. Never so for the memory.
 */
held: boolean, };

export type ErrorKind = "invalid" | "not_found" | "untrusted" | "refused" | "needs_confirmation" | "ceiling" | "busy" | "conflict" | "disk_full" | "system";

/**
 * What was proved about one state of the files.
 */
export type Evidence = {
/**
 * The files as the last check left them, which is what the auditors saw.
 */
files: Snapshot, checks: Array<CheckResult>, verdicts: Array<Ruling>,
/**
 * The claim that it was gathered for, unless a ceiling asked for it.
 */
claim: Claim | null,
/**
 * The checks were run a second time, because files were edited during the first.
 */
repeated: boolean,
/**
 * Files were edited while these checks ran.
 */
disturbed: boolean,
/**
 * Only a claim is inspected.
 */
inspection: Inspection | null,
/**
 * The replays so far, with those that were not needed.
 */
replays: Array<ProofStep>,
/**
 * A check that has failed once, and is run again.
 */
firstTry: CheckResult | null,
/**
 * One for each check that passed only on its second try.
 */
flaky: Array<Doubt>,
/**
 * Verdicts that went back to their auditors for better evidence.
 */
returned: Array<Ruling>, };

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
 * Only errors, and checks, turns and gates that failed.
 */
failures?: boolean,
/**
 * Text in the type, the task, the message or the data, in any case and with or without backticks.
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

export type Feedback = { url: string,
/**
 * How many of each the team was given now.
 */
comments: number, failedChecks: number,
/**
 * What was not passed on, as a sentence.
 */
leftOut: string | null,
/**
 * There was something to give, so the run goes on.
 */
reopened: boolean, };

export type FileChange = { path: string, status: FileStatus, insertions: number, deletions: number, isTest: boolean, binary: boolean,
/**
 * It is or was over 10 MiB, so one side is in no checkpoint and there is no patch.
 */
tooLarge: boolean,
/**
 * Why it should perhaps not land, in a few words.
 */
flag: string | null,
/**
 * Git's mode before and after, such as `100644` and `100755`, if it changed.
 */
modes: [string, string] | null, };

export type FileStatus = "added" | "modified" | "deleted";

export type Finding = {
/**
 * `git`, `providers`, a provider's id, `config`, `trust`, `team`, `sandbox` or `checks`.
 */
subject: string, health: Health, message: string,
/**
 * The next step, as a sentence with any command in backticks; `null` when all is well.
 */
mend: string | null,
/**
 * The next step as a control, which a window shows in place of the sentence.
 */
action: Action | null, };

export type ForgeSettings = {
/**
 * Reopen a task whose pull request fails CI, conflicts or is asked for changes. Only where this machine opens pull requests for verified work by itself.
 */
followUp: boolean, };

export type Gap = { kind: GapKind, text: string, path?: string, line?: number,
/**
 * The changed lines that it asks the user to read, each run as its first and its last.
 */
lines?: Array<[number, number]>, };

/**
 * The most serious comes first.
 */
export type GapKind = "no_change" | "test_not_run" | "automation" | "criterion" | "untested" | "dependency" | "known_failure" | "untried";

export type Gate = { id: string, from: string, summary: string, command: string | null,
/**
 * Approved, and its command runs as soon as the run goes on.
 */
approved: boolean, };

export type Gates = {
/**
 * Exact commands that run without asking you.
 */
autoApprove: Array<string>, };

export type GitSettings = {
/**
 * Commit what each turn changed.
 */
commit: boolean,
/**
 * Work on a new branch made from HEAD, or stay on the current one.
 */
branch: BranchMode, };

export type Halt = "pause" | "stop";

export type Health = "ok" | "warning" | "fault";

/**
 * An edit that the run does not use until the user accepts it.
 */
export type HeldEdit = {
/**
 * Such as `.autodev/config.json`.
 */
file: string,
/**
 * A unified diff, from what is in force to the file as it is now.
 */
diff: string, };

export type InitOptions = {
/**
 * Outside git, make a repository. Without it, such a folder is refused.
 */
gitInit?: boolean,
/**
 * Set the checks to these. Unless given, they stay as they are.
 */
checks?: Array<string>,
/**
 * If there is no team, take the built-in one even though the user has saved a default.
 */
builtInTeam?: boolean,
/**
 * Commit the existing files, if the repository has no commit.
 */
firstCommit?: boolean,
/**
 * Set `setup` to these. Unless given, it stays as it is.
 */
setup?: Array<string>,
/**
 * The same for `copy`.
 */
copy?: Array<string>, };

/**
 * What a project has, and what it would be offered.
 */
export type InitPlan = { inGit: boolean, trusted: boolean, hasConfig: boolean,
/**
 * It has participant files, which `init` keeps.
 */
hasTeam: boolean, hasGoal: boolean,
/**
 * The checks in force.
 */
checks: Array<string>,
/**
 * The `setup` in force.
 */
setup: Array<string>,
/**
 * The `copy` in force.
 */
copy: Array<string>,
/**
 * The checks that the repository's files suggest.
 */
suggestedChecks: Array<string>,
/**
 * The `setup` that its lock files suggest.
 */
suggestedSetup: Array<string>,
/**
 * The `copy` that its files suggest.
 */
suggestedCopy: Array<string>,
/**
 * It has files and no commit, so that nothing could land.
 */
needsFirstCommit: boolean,
/**
 * The ceilings in force.
 */
limits: Limits,
/**
 * What it gets if it has no team.
 */
defaultTeam: DefaultTeam, sandbox: SandboxState, };

export type Initialised = {
/**
 * The files that it made, from the project's folder.
 */
created: Array<string>,
/**
 * The adopted providers.
 */
adopted: Array<string>,
/**
 * What stands in a run's way, each with the next step.
 */
warnings: Array<string>, };

/**
 * What reading a claimed change found, before anything ran.
 */
export type Inspection = {
/**
 * The commit that `land` would merge. With `git.commit` off there is none.
 */
commit: string | null,
/**
 * That commit's tree.
 */
tree: string | null,
/**
 * Why the claim cannot stand, whatever the checks say.
 */
refusal: string | null, doubts: Array<Doubt>,
/**
 * Doubts from patterns, for a project whose runner gives no result for each test.
 */
guesses: Array<Doubt>, gaps: Array<Gap>,
/**
 * The lines that the work added or changed, but for those of generated files.
 */
changedLines: number,
/**
 * Those that the goal itself gives.
 */
criteria: Array<string>,
/**
 * The replays that are not needed, each with the reason.
 */
skipped: Array<ProofStep>,
/**
 * Names all that a replay's result depends on.
 */
key: string, };

export type IssueQuery = {
/**
 * All the open issues with this label. Without one, the 100 most recent.
 */
label: string | null, };

/**
 * An issue as it stood when it was read. Later edits of it reach no team.
 */
export type IssueSnapshot = { number: number, url: string, title: string, open: boolean,
/**
 * The goal that it makes: the issue as a quotation, and what was left out of it.
 */
text: string, };

export type IssueTasks = {
/**
 * The ids of the new tasks.
 */
added: Array<string>,
/**
 * The issue of each.
 */
issues: Array<IssueSnapshot>,
/**
 * The ids of the tasks that the other issues already are.
 */
known: Array<string>, };

export type JobKind = "checkpoint" | "turn" | "audit" | "check" | "gate";

export type JobStatus = { kind: JobKind, participant: string | null, provider: string | null,
/**
 * A user's message that is newer than this has not been read by the open turn.
 */
startedAt: string,
/**
 * Such as "Editing src/main.rs".
 */
activity: Activity | null, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KnownTask = { id: string, status: TaskStatus, };

export type LandAs = "merge" | "squash";

export type LandRequest = {
/**
 * Make one commit of the whole run.
 */
squash: boolean,
/**
 * The subject of that commit. Unless given, it is the first line of a completed run's claim.
 */
subject?: string,
/**
 * The user agrees to land work that is not verified.
 */
unproved?: boolean,
/**
 * That, and without running the checks on the merge.
 */
anyway?: boolean, };

export type LandTasks = {
/**
 * With none, every task that is complete.
 */
ids: Array<string>,
/**
 * They were not picked one by one, so any that the user should look at first is left.
 */
all?: boolean,
/**
 * Those that may land although they are not verified.
 */
unproved?: Array<string>,
/**
 * Land what is not verified, and do not check the merges.
 */
anyway?: boolean,
/**
 * Only those with the green badge.
 */
proved?: boolean,
/**
 * Make one commit of each task. Unless given, `backlog.land` says.
 */
squash?: boolean, };

export type Landed = { branch: string, base: string,
/**
 * The commit that `base` now ends at.
 */
commit: string,
/**
 * How many commits were merged, or squashed into one.
 */
commits: number, squashed: boolean,
/**
 * The checkout in which `base` is: the project's own, unless the run has a worktree.
 */
folder: string,
/**
 * Why what landed may not be what was proved, a sentence each.
 */
warnings: Array<string>, };

/**
 * How far the landing queue has got.
 */
export type LandingProgress = {
/**
 * The task that is being merged and checked.
 */
task: string, done: number, total: number, };

/**
 * A file that was left alone.
 */
export type LeftOut = { path: string,
/**
 * Why, in a few words that follow the path: "larger than 10 MiB".
 */
reason: string, };

export type Level = "info" | "warn" | "error";

/**
 * What stops a run. `null` is no limit.
 */
export type Limits = {
/**
 * Dollars billed in one run, together with the tasks unless they have a ceiling of their own. Use that a subscription covers is not counted.
 */
maxCostUsd: number | null,
/**
 * Input and output tokens in one run.
 */
maxTokens: number | null,
/**
 * Minutes spent in turns and checks.
 */
maxRuntimeMinutes: number | null,
/**
 * Turns that ended well.
 */
maxTurns: number | null,
/**
 * Minutes that one turn or one check may take.
 */
turnMinutes: number | null,
/**
 * Minutes of waiting with no file changed in between.
 */
maxWaitMinutes: number | null,
/**
 * Turns in a row that post and change no file.
 */
talkTurns: number | null,
/**
 * Turns in a row that only bring back files as they already were.
 */
stuckTurns: number | null,
/**
 * Claims of done that the checks or an auditor may refuse.
 */
auditRounds: number | null,
/**
 * Turns that a participant takes in one session, before it gets a fresh one.
 */
sessionTurns: number | null,
/**
 * How full a provider's quota window may get before it counts as limited.
 */
maxQuotaPercent: number | null, };

/**
 * "Read these N lines of M". The gaps say which they are.
 */
export type LinesToRead = { lines: number, of: number, };

export type ListChoice = { by: ReadBy, tasks: number, };

/**
 * What adding a list would do with each of its lines.
 */
export type ListReading = { by: ReadBy,
/**
 * Why another reading may be the one that was meant.
 */
doubt: string | null,
/**
 * The readings that differ, with this one among them.
 */
choices: Array<ListChoice>, tasks: Array<ListedTask>,
/**
 * Its tasks build on one another, in its order.
 */
ordered: boolean,
/**
 * The text that builders and auditors are given besides a task's own.
 */
shared: Array<Passage>, skipped: Array<Passage>, };

export type ListReview = { working: boolean,
/**
 * Why the reader ended without a result.
 */
reason: string | null, remarks: Array<TitledRemark>, };

export type ListedNotice = {
/**
 * The id of the task that it is from.
 */
task?: string, taskTitle?: string,
/**
 * Set if that task has landed, so that its team can be told nothing more.
 */
taskLanded?: boolean, id: string, ts: string, from: string, text: string, options: Array<string>,
/**
 * The answer that the team went on with.
 */
chosen?: string, status: NoticeStatus, answer: string | null, };

export type ListedTask = { line: number, lastLine: number, title: string, headings: Array<string>,
/**
 * The task of the backlog that it already is.
 */
known: KnownTask | null, };

/**
 * A place in the log that stays right when the log rotates.
 */
export type LogPosition = {
/**
 * Names a file by its first line, which a rename does not change.
 */
generation: string, offset: number, };

export type LogQuery = {
/**
 * The `log` of a check or of a step of the proof.
 */
path: string, };

/**
 * Whether an agent CLI has a credential. Only a turn shows that the credential works.
 */
export type Login = "logged_in" | "unknown" | "logged_out";

/**
 * The settings of this machine, which no repository can change.
 */
export type MachineSettings = {
/**
 * Suspend the machine a minute after a run completes, if no other run is active.
 */
suspendOnCompletion: boolean,
/**
 * When AutoDev pushes a run's branch and opens its pull request without being asked.
 */
pullRequests: PullRequests, notify: Notify, };

export type MessageKey = {
/**
 * The `key` of its post.
 */
key: string, };

/**
 * What a command wanted, and the sandbox kept from it.
 */
export type Need = { kind: NeedKind,
/**
 * The host or the path, as the config would have it.
 */
name: string,
/**
 * It may hold a login.
 */
isSecret: boolean, };

export type NeedKind = "host" | "read" | "write";

export type Network = "open" | Array<string>;

export type NewAttachment = {
/**
 * The bytes of a PNG, JPEG, GIF or WebP image of at most 20 MiB, without a `data:` prefix.
 */
base64: string, };

export type NewCheckpoint = { label?: string, };

export type NewIssueTasks = {
/**
 * Each by its number or its URL.
 */
issues: Array<string>,
/**
 * Also each open issue with this label.
 */
label?: string,
/**
 * The id, `after` and `checks` of each new task, and the user's own words to follow the issue.
 */
like?: NewTask, };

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

/**
 * A task that is yet to be added.
 */
export type NewTask = {
/**
 * Made from the title, unless given.
 */
id?: string | null,
/**
 * The first line is the title.
 */
text: string,
/**
 * The ids of the tasks that it builds on.
 */
after?: Array<string>,
/**
 * Shell commands that must pass besides the project's checks.
 */
checks?: Array<string>, };

export type Notice = { id: string, ts: string, from: string, text: string, options: Array<string>,
/**
 * The answer that the team went on with.
 */
chosen?: string, status: NoticeStatus, answer: string | null, };

export type NoticeAnswer = { id: string, text: string, };

export type NoticeId = { id: string, };

export type NoticeStatus = "open" | "answered" | "held" | "dismissed";

export type Notify = {
/**
 * What you are told of.
 */
on: Array<NotifyKind>,
/**
 * Show a system notification.
 */
desktop: boolean,
/**
 * A URL that is sent each notification as JSON, by POST.
 */
webhook: string | null,
/**
 * A program and its arguments; it reads the same JSON on stdin.
 */
command: Array<string> | null, };

export type NotifyKind = "turn" | "gate" | "notice" | "completed" | "paused" | "error";

export type OpenIssue = { number: number, url: string, title: string, labels: Array<string>,
/**
 * The id of the task that it already is.
 */
task: string | null, };

/**
 * Another unlanded task that changes some of the same files.
 */
export type Overlap = { id: string, title: string, files: Array<string>, };

export type OwnProvider = {
/**
 * A plain program that reads the prompt on stdin, or an ACP agent.
 */
kind: OwnProviderKind,
/**
 * The program and its arguments.
 */
command: Array<string>, };

export type OwnProviderKind = "command" | "acp";

/**
 * The running phone server. A change to it is a change of the topic `machine`.
 */
export type Pairing = {
/**
 * Its address, without the token.
 */
url: string, port: number,
/**
 * The address with the token: a secret.
 */
link: string,
/**
 * `link` as a QR code: an SVG data URL, black on white, with its margin.
 */
qrCode: string, lan: boolean, tunnel: Tunnel, warnings: Array<string>, };

export type Participant = {
/**
 * The file's name without `.md`.
 */
id: string, name: string | null,
/**
 * `None` is the first adopted provider.
 */
provider: string | null, model: string | null, effort: string | null, fallback: Array<string>, access: Access, confinement: Confinement, auditor: boolean, browser: boolean,
/**
 * The body of the file.
 */
role: string, };

export type ParticipantId = { id: string, };

/**
 * Lines that follow one another, and are no task's own.
 */
export type Passage = { line: number, lastLine: number, text: string,
/**
 * Why it is skipped, or which tasks are given it.
 */
note: string, };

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

export type PastRunTexts = { run: PastRun, goal: string, memory: string,
/**
 * Oldest first.
 */
notices: Array<Notice>, };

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

/**
 * One file's unified diff, as git writes it.
 */
export type Patch = { text: string,
/**
 * It was cut at 512 KiB.
 */
truncated: boolean, };

export type PatchQuery = {
/**
 * The `from` of a diff.
 */
from: string,
/**
 * Its `to`.
 */
to: string,
/**
 * The `path` of one of its files.
 */
path: string,
/**
 * Its path before, if it is one of the diff's `renames`.
 */
oldPath?: string, };

export type Payer = { provider: string, kind: PayerKind,
/**
 * A sentence that names the CLI, and where its key is set.
 */
message: string,
/**
 * Set if turns are billed although there is a subscription.
 */
warning: string | null,
/**
 * The way to change that.
 */
fix: string | null, };

export type PayerKind = "subscription" | "api_key" | "cloud" | "unknown";

export type PlanApproval = {
/**
 * The plan that the user was shown.
 */
id: string,
/**
 * Its tasks, as the user read or edited them. These are what is added.
 */
tasks: Array<NewTask>, };

export type PlanGoal = { text: string, };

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
 * Names a post that the daemon pending, so that a restart never writes it twice.
 */
key?: string, };

export type PostKind = "claim" | "checks_passed" | "checks_failed" | "accepted" | "rejected" | "gate" | "proposal" | "wait" | "message";

/**
 * A fault in a config or a participant file.
 */
export type Problem = { file: string, line: number | null,
/**
 * The key at fault, such as `limits.maxTurns`.
 */
key: string | null,
/**
 * The cause, as a sentence.
 */
message: string,
/**
 * The next step, as a sentence.
 */
hint: string, };

/**
 * The steps of the proof that run the checks again. Turn one off for a slow suite.
 */
export type ProofSettings = {
/**
 * Run the checks before the first turn.
 */
baseline: boolean,
/**
 * Run them on the commit alone, if the folder holds something that would not land.
 */
cleanCheckout: boolean,
/**
 * Run them with the tests as the run found them, if those were changed.
 */
originalTests: boolean,
/**
 * Run the new tests on the old code.
 */
newTests: boolean,
/**
 * Globs of tests and fixtures, beyond those that AutoDev finds by itself. `!glob` names files that are none.
 */
tests: Array<string>,
/**
 * Globs of the JUnit XML files that the checks write, for a runner that AutoDev does not know.
 */
reports: Array<string>,
/**
 * Tests that may fail, each by its id, its name or its file. A `*` stands for any text.
 */
knownFailures: Array<string>,
/**
 * Minutes for changing a claim's lines, to find those that no test holds. 0 turns that off.
 */
mutationMinutes: number,
/**
 * What only looks like a secret: globs of paths, or the ids of findings.
 */
allowSecrets: Array<string>, };

export type ProofStep = { name: StepName, result: StepResult,
/**
 * What was found, or why the step did not run and how to fix that.
 */
detail: string,
/**
 * The path of the output that decided it.
 */
log: string | null,
/**
 * The lines of that output which report a failure.
 */
output: string | null,
/**
 * What it gives a reviewer cause to look at.
 */
doubt: Doubt | null, };

export type Proposal = { id: string, from: string, reason: string, add: Array<Participant>, remove: Array<string>, };

export type ProposedPlan = {
/**
 * The planner's id, by which its run is opened like a task's.
 */
id: string, path: string | null, goal: string,
/**
 * The planner is at work, or waits for a lane.
 */
working: boolean, activity: string | null,
/**
 * Why there are no tasks, if it has ended without any.
 */
reason: string | null,
/**
 * Asking for the same plan again lets the planner go on.
 */
paused: boolean,
/**
 * The last comes after all the others, and proves the whole goal.
 */
tasks: Array<NewTask>, spend: Spend, };

export type ProveRequest = {
/**
 * A branch or any commit. `HEAD`, unless given.
 */
revision?: string,
/**
 * What it would be merged into. The repository's main branch, unless given.
 */
base?: string,
/**
 * Why the change rightly alters what existing tests expect.
 */
testChanges?: string, };

export type ProviderId = { id: string, };

export type ProviderInfo = { id: string,
/**
 * The name that its vendor gives it.
 */
name: string, installed: boolean, path: string | null,
/**
 * `null` if it is not installed, or does not run.
 */
version: string | null, testedVersion: string,
/**
 * It is older than the tested version, and may lack what AutoDev asks of it.
 */
outdated: boolean, login: Login, adopted: boolean,
/**
 * The first adopted, which serves every participant that names no provider.
 */
isDefault: boolean,
/**
 * The shell command that installs it, repairs it, logs in or updates it, if one is needed.
 */
mend: string | null, };

export type PublishTasks = {
/**
 * With none, every task that is complete.
 */
ids: Array<string>,
/**
 * They were not picked one by one, so any that is not verified is left.
 */
all?: boolean, draft: boolean,
/**
 * Give the previews, and push nothing.
 */
dryRun: boolean,
/**
 * By id, the commit that the user was shown.
 */
commits: { [key in string]: string }, };

export type Published = { outcome: PublishedAs, warnings: Array<string>, number: number, url: string, state: PullRequestState, draft: boolean, ci: Ci,
/**
 * The branch that it would be merged into.
 */
base: string,
/**
 * When the forge said all this.
 */
checkedAt: string, };

export type PublishedAs = "opened" | "updated" | "unchanged";

export type PullRequest = { number: number, url: string, state: PullRequestState, draft: boolean, ci: Ci,
/**
 * The branch that it would be merged into.
 */
base: string,
/**
 * When the forge said all this.
 */
checkedAt: string, };

export type PullRequestOptions = {
/**
 * Make it a draft, even if the run is verified with no doubts.
 */
draft?: boolean,
/**
 * The branch's name on the remote, for when somebody else's has the run's.
 */
remoteBranch?: string,
/**
 * The commit that the user was shown. If the branch has moved on, nothing is pushed.
 */
commit?: string, };

export type PullRequestPreview = {
/**
 * Its host and path.
 */
repository: string,
/**
 * The remote that is pushed to, and the branch's name there.
 */
remote: string, branch: string, commit: string,
/**
 * All that the remote would gain, oldest first.
 */
commits: Array<PushedCommit>,
/**
 * The repository's template, which follows that in a new pull request.
 */
template: string | null,
/**
 * The number of the pull request that would be updated, as far as is known.
 */
updates: number | null, warnings: Array<string>, title: string, body: string, base: string, draft: boolean, };

export type PullRequestState = "merged" | "closed" | "open";

/**
 * The machine key `pullRequests`.
 */
export type PullRequests = "never" | "verified";

export type PushedCommit = {
/**
 * `None` for a copy, which is made only when it is pushed.
 */
id: string | null, subject: string, };

export type QuotaMeter = { provider: string,
/**
 * When it was last called. Use outside AutoDev since then is not in these figures.
 */
measuredAt: string,
/**
 * Its last answer was a usage limit, or a window is full.
 */
limited: boolean,
/**
 * When that ends, if the provider said.
 */
resetsAt: string | null,
/**
 * The models that are at a limit of their own, which leaves the others free.
 */
limitedModels: Array<string>,
/**
 * Those that have not reset since. Only some subscriptions have any.
 */
windows: Array<QuotaWindow>,
/**
 * In the last 24 hours.
 */
calls: number,
/**
 * In the last 24 hours.
 */
spend: Spend, };

/**
 * How full one of a provider's quota windows is.
 */
export type QuotaWindow = { name: string, usedPercent: number, resetsAt: string | null,
/**
 * The only model that it covers. Without one, it covers the whole account.
 */
model?: string, };

/**
 * What is taken for a task.
 */
export type ReadBy = "checkboxes" | "bullets" | "headings" | "lines" | "whole";

export type Readiness = {
/**
 * What would pause a run at once.
 */
blockers: Array<ApiError>,
/**
 * What a run can do without.
 */
warnings: Array<ApiError>, };

/**
 * The event that stopped the run or made it wait.
 */
export type Reason = { type: string,
/**
 * The cause, and then the next step for a terminal.
 */
message: string,
/**
 * The cause alone.
 */
cause: string, ts: string,
/**
 * The config key whose limit was reached.
 */
key: string | null,
/**
 * Finer than `type`. A wait has none.
 */
stop: StopKind | null,
/**
 * The provider that cannot be used, or the program that is missing.
 */
subject: string | null, };

export type Rehearsal = {
/**
 * A fresh checkout can work, and no step of any provider failed.
 */
ok: boolean,
/**
 * `setup` and the checks in a fresh checkout. If that is broken, no provider is called.
 */
trial: TrialReport | null, providers: Array<Rehearsed>, };

export type RehearsalRequest = {
/**
 * Rehearse the providers without trying a fresh checkout first.
 */
anyway: boolean, };

export type RehearsalResult = "passed" | "failed" | "skipped";

export type RehearsalStep = { kind: RehearsalStepKind, result: RehearsalResult, message: string,
/**
 * The next step, for one that failed.
 */
fix: string | null, };

export type RehearsalStepKind = "login" | "tools" | "write" | "read" | "sandbox";

export type Rehearsed = { provider: string,
/**
 * The CLI's name, or the id of a provider from the config.
 */
name: string, ok: boolean, payer: Payer, spend: Spend,
/**
 * One of each kind, in order.
 */
steps: Array<RehearsalStep>, };

export type RemarkAnswer = { task: string, question: string, answer: string, };

export type RemarkKind = "vague" | "overlap" | "question";

/**
 * A deleted file and an added one that git takes for the same file.
 */
export type Rename = { oldPath: string, path: string,
/**
 * Against the file at its old path.
 */
insertions: number, deletions: number, };

export type Report = {
/**
 * The first line of the goal.
 */
title: string, goal: string,
/**
 * What was asked for, and how each was shown.
 */
criteria: Array<Criterion>,
/**
 * `None` unless the changed lines were tried.
 */
toRead: LinesToRead | null,
/**
 * What a careful reviewer should look at first, a sentence each. Honest work has none.
 */
doubts: Array<string>,
/**
 * What the proof does not show, the most serious first.
 */
gaps: Array<Gap>,
/**
 * `None` if no check gave a result for each test.
 */
tests: TestReport | null, badge: Badge,
/**
 * The six steps, in their order.
 */
proof: Array<ProofStep>,
/**
 * The commit that the evidence is about.
 */
provedCommit: string | null,
/**
 * The last stop's message, or the present status if the run has gone on since.
 */
headline: string, status: Status, reason: Reason | null,
/**
 * The run is complete, and a check or an auditor stands behind what would land.
 * With doubts, it takes an auditor.
 */
verified: boolean,
/**
 * The latest checks and verdicts.
 */
evidence: Evidence | null,
/**
 * What weakens the evidence, a sentence each.
 */
caveats: Array<string>,
/**
 * `None` when it cannot be read; a caveat then says why.
 */
changes: RunChanges | null,
/**
 * The latest turns that changed files, oldest first.
 */
work: Array<Span>,
/**
 * Those that are open or held.
 */
notices: Array<Notice>, gate: Gate | null, proposal: Proposal | null,
/**
 * The files whose edits await `accept`.
 */
heldEdits: Array<string>, startedAt: string | null, turns: number, spend: Spend, seconds: Seconds, participants: { [key in string]: Share }, limits: Limits,
/**
 * What confined the turns and checks; `None` until one has run.
 */
sandbox: string | null,
/**
 * As the forge last described it.
 */
pullRequest: PullRequest | null,
/**
 * Where the job of `pullRequests` stands, or why a merge did not land the work.
 */
pullRequestNote: string | null, };

/**
 * What a restore does to each file, or would do.
 */
export type Restore = {
/**
 * The checkpoint whose files come back.
 */
target: Checkpoint, written: Array<string>, deleted: Array<string>,
/**
 * Left as they are, although the checkpoint has them otherwise or does not have them.
 */
kept: Array<LeftOut>,
/**
 * In the preview of an undo: those of `written` and `deleted` that were edited after the
 * restore, so that the undo takes those edits away too.
 */
edited: Array<string>,
/**
 * The id of the checkpoint that an undo returns to. A preview has none, and neither has a
 * restore that found nothing to change.
 */
safety: string | null,
/**
 * The commit that records it, if it was done on the run's branch.
 */
commit: string | null,
/**
 * What went wrong after the files were back.
 */
warnings: Array<string>, };

export type RestoreRequest = {
/**
 * What the preview showed. If the restore would do anything else, it fails with `conflict`.
 */
shown?: ShownRestore, } & ({ "type": "checkpoint", id: string, } | { "type": "undo" });

export type RestoreTarget = { "type": "checkpoint", id: string, } | { "type": "undo" };

export type Retry = {
/**
 * Seconds before the first retry. It doubles each time, up to 60 times this.
 */
baseSeconds: number, };

export type RetryTask = { id: string,
/**
 * Begin again from the base, on a new branch. Otherwise it goes on where it left off.
 */
fresh?: boolean, };

export type Revoked = {
/**
 * Whether the folder itself was on the list.
 */
removed: boolean,
/**
 * A trusted folder above it, through which it is still trusted.
 */
stillTrustedBy: string | null, };

/**
 * One auditor's word on a claim.
 */
export type Ruling = { auditor: string, provider: string, accept: boolean, reason: string,
/**
 * Remarks that are no reason to reject.
 */
notes: string | null, criteria: Array<Criterion>, };

/**
 * What a run has done to the repository. Each list holds at most 200 entries.
 */
export type RunChanges = {
/**
 * The branch that the run commits to.
 */
branch: string | null,
/**
 * The branch that `land` merges it into.
 */
base: string | null,
/**
 * Its commits are in `base`.
 */
landed: boolean,
/**
 * There are commits for `land` to merge.
 */
canLand: boolean,
/**
 * And the base has moved on, so that `land` checks the merge first.
 */
baseMoved: boolean, commitCount: number,
/**
 * The newest of them, oldest first.
 */
commits: Array<Commit>,
/**
 * Of all that `land` would merge.
 */
stat: DiffStat, changedTests: Array<string>,
/**
 * Files that would land and perhaps should not.
 */
flagged: Array<LeftOut>,
/**
 * Files that changed during the run and are in no commit.
 */
uncommitted: Array<LeftOut>,
/**
 * Files that no checkpoint holds, and therefore no commit of AutoDev's.
 */
skipped: Array<LeftOut>,
/**
 * Why the rest is incomplete, if it is: the folder is not trusted, or git failed.
 */
unavailable: string | null, };

export type RunEvent = { ts: string, level: Level, type: string, message: string, role?: string, task?: string, data?: JsonValue, };

export type RunStatus = { status: Status,
/**
 * Whose turn is open, or due.
 */
turn: string | null,
/**
 * Why the run is at rest or waiting.
 */
reason: Reason | null,
/**
 * `reason.cause`, or that this cause has gone away since.
 */
cause: string | null,
/**
 * What the user can do now, best first.
 */
actions: Array<Action>,
/**
 * Turns that ended well.
 */
turns: number,
/**
 * With what the open turn has reported so far.
 */
spend: Spend, daemon: DaemonStatus,
/**
 * The gate that awaits an answer.
 */
gate: Gate | null, proposal: Proposal | null, stateDir: string,
/**
 * `problems`, and a line for each edit in `held`.
 */
warnings: Array<string>,
/**
 * What is wrong with the project's files.
 */
problems: Array<string>,
/**
 * The project's folder.
 */
path: string, name: string,
/**
 * The first line of the goal.
 */
title: string,
/**
 * What the team has asked the user, as Markdown.
 */
question: string | null,
/**
 * What the user sends or answers is acted on with no start.
 */
attended: boolean, trusted: boolean, hasGoal: boolean, hasTeam: boolean,
/**
 * `start` then needs `confirm`.
 */
configUnparsable: boolean,
/**
 * The limits in force.
 */
limits: Limits, runtimeSeconds: number, startedAt: string | null,
/**
 * The stop time.
 */
until: string | null,
/**
 * What is being done now.
 */
job: JobStatus | null,
/**
 * When a wait, or the backoff after a failure, ends.
 */
waitingUntil: string | null,
/**
 * A pause or a stop that takes effect once the job ends.
 */
halt: Halt | null,
/**
 * When the machine suspends, unless `stop` cancels that.
 */
suspendAt: string | null,
/**
 * Messages that no daemon has put in the thread yet. Their `id` is 0.
 */
queued: Array<Post>,
/**
 * Edits that the run ignores until `accept`.
 */
held: Array<HeldEdit>, openNotices: number,
/**
 * The project's tasks, if it has any.
 */
backlog?: BacklogSummary,
/**
 * The task whose run this is, if any.
 */
task?: TaskRef, };

export type SandboxMode = "off" | "on";

export type SandboxSettings = {
/**
 * Confine agents, checks and `setup`. A gate's approved command runs outside.
 */
mode: SandboxMode,
/**
 * More paths that may be written.
 */
writable: Array<string>,
/**
 * Hidden paths that may be read after all.
 */
readable: Array<string>,
/**
 * Hidden environment variables that are passed on after all.
 */
variables: Array<string>,
/**
 * The domains that may be reached beside the vendor's and the package registries, or "open".
 */
network: Network, };

export type SandboxState = { on: boolean,
/**
 * Why it does not work on this machine, with the fix.
 */
fault: ApiError | null, };

export type SaveParticipant = { participant: Participant,
/**
 * The participant as it was read before the edit; null to add one. If it has changed since,
 * the save fails with `conflict`.
 */
base: Participant | null, };

export type SaveText = { text: string,
/**
 * The version that was edited. If the file has changed since, the save fails with `conflict`.
 */
version: string, };

export type SchemaRequest = { scope: ConfigScope, };

export type Seconds = { working: number, checking: number, limited: number, waiting: number, };

export type SendRequest = { text: string,
/**
 * The participant who gets the next turn; whoever is due, unless given.
 */
to?: string | null,
/**
 * End the open turn, and resume it with this message.
 */
now?: boolean,
/**
 * Paths of images that are already stored with the project.
 */
attachments?: Array<string>, };

export type SentToTasks = {
/**
 * The ids of those that got it.
 */
tasks: Array<string>, };

export type ServeRequest = {
/**
 * Listen on the local network, unencrypted, and not only on loopback.
 */
lan: boolean,
/**
 * Open a tunnel with the user's `cloudflared`.
 */
tunnel: boolean, port?: number,
/**
 * The project that gets the server's events and log.
 */
project?: string, };

export type SetKey = {
/**
 * Such as `limits.maxTurns`, `checks` or `providers.local`.
 */
key: string, value: JsonValue,
/**
 * What a form calls the key. A refusal then goes by that, and shows no JSON.
 */
label?: string, };

/**
 * The settings of one project.
 */
export type Settings = {
/**
 * Shell commands that must all exit 0 before an audit.
 */
checks: Array<string>,
/**
 * Shell commands that make a fresh checkout able to run, such as `npm ci`.
 */
setup: Array<string>,
/**
 * Ignored paths that are copied into a fresh checkout, such as `.env`.
 */
copy: Array<string>,
/**
 * Globs of the paths that the team may not change.
 */
protect: Array<string>, proof: ProofSettings, limits: Limits, retry: Retry, gates: Gates, git: GitSettings, backlog: BacklogSettings, forge: ForgeSettings, sandbox: SandboxSettings,
/**
 * Your own providers, by id.
 */
providers: { [key in string]: OwnProvider }, };

/**
 * One participant's part of a run.
 */
export type Share = { turns: number, seconds: number, spend: Spend,
/**
 * The providers on which it worked.
 */
providers: Array<string>, };

export type ShownEdits = {
/**
 * Some or all of `heldEdits`, exactly as they were shown. If a file has changed since, nothing
 * is done and the call fails with `conflict`.
 */
edits: Array<HeldEdit>, };

/**
 * What a preview showed.
 */
export type ShownRestore = {
/**
 * The id of its `target`.
 */
checkpoint: string, written: Array<string>, deleted: Array<string>, };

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
ok: boolean,
/**
 * It went wrong by itself. A usage limit, an outage or a stop is no failure.
 */
failed: boolean, participant?: string, provider?: string,
/**
 * The first line of a turn's post, a command, or the reason for a wait.
 */
label: string, usage?: Usage,
/**
 * What a turn whose cost is unknown counts as against the ceiling.
 */
assumedUsd?: number, changes?: Changes,
/**
 * What confined it, if anything did.
 */
sandbox?: Confined, };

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
unpricedTurns: number,
/**
 * What such turns count as against the ceiling, on top of `cost_usd`.
 */
assumedUsd?: number, };

export type StartRequest = {
/**
 * The stop time as `HH:MM`, on the machine's clock. `none` clears the run's stop time, and
 * without either one that lies ahead is kept.
 */
until: string | null,
/**
 * The user agrees to start although `config.json` does not parse.
 */
confirm: boolean, };

export type Started = {
/**
 * What keeps the team's work from being committed or has it billed, and how to fix it.
 */
warnings: Array<string>, payers: Array<Payer>, };

export type Status = "idle" | "running" | "waiting" | "paused" | "awaiting_user" | "gated" | "completed" | "stopped" | "crashed" | "interrupted";

export type StepName = "baseline" | "checks" | "clean_checkout" | "tests" | "original_tests" | "new_tests" | "mutation" | "audit" | "criteria";

export type StepResult = "passed" | "failed" | "skipped" | "unavailable";

/**
 * Every way in which a run comes to rest. `rules/run/actions.rs` has each one's actions.
 */
export type StopKind = "completed" | "stopped" | "paused" | "interrupted" | "crashed" | "awaiting_user" | "gated" | "ceiling" | "max_turns" | "share_spent" | "stop_time" | "claims_refused" | "stuck" | "only_talk" | "wait_expired" | "silent" | "failures" | "no_team" | "no_worker" | "no_cli" | "provider_unusable" | "disk_full" | "untrusted" | "no_sandbox" | "gave_up" | "check_missing";

export type Synced = { branch: string, base: string,
/**
 * The branch lacked commits of the base.
 */
merged: boolean,
/**
 * That, or the branch no longer held what was proved. If neither, nothing was done.
 */
provedAgain: boolean,
/**
 * The files whose conflicts the team now resolves.
 */
conflicts: Array<string>, };

/**
 * A checkpoint that the user asked for.
 */
export type Taken = {
/**
 * The first of the paths that it does not hold.
 */
leftOut: Array<LeftOut>, id: string, ts: string,
/**
 * Its name for people: the user's label, the first line of a turn's post, or the like.
 */
label: string, kind: CheckpointKind,
/**
 * A hash of the files: equal trees are equal files.
 */
tree: string,
/**
 * The files before the changes that `stat` counts. The first checkpoint has none.
 */
from?: Snapshot, stat: DiffStat,
/**
 * How many paths it does not hold, such as files over 10 MiB.
 */
skipped: number,
/**
 * Who made the changes.
 */
author?: string,
/**
 * The turn that made them.
 */
turn?: string,
/**
 * The commit that the repository was at.
 */
head?: string, };

/**
 * How many tasks have each status.
 */
export type TaskCounts = { queued: number, running: number, needsYou: number, blocked: number, completed: number, landed: number, dropped: number, };

export type TaskDetails = { text: string, checks: Array<string>, id: string, title: string, status: TaskStatus, after: Array<string>,
/**
 * `None` until it has begun.
 */
branch: string | null,
/**
 * Its folder, by which its run is opened, also once the worktree has been removed.
 */
path: string | null, verified: boolean, doubts: Array<string>,
/**
 * Over all its attempts.
 */
spend: Spend,
/**
 * Why it has this status, where that is not plain.
 */
reason: string | null,
/**
 * What the user can do to it, best first.
 */
actions: Array<Action>,
/**
 * `None` until it has begun.
 */
run?: TaskRun, pullRequest?: PullRequest,
/**
 * Where the job of `pullRequests` stands, unless it is done.
 */
pullRequestNote?: string,
/**
 * Only on the morning's page, for a task that is complete.
 */
review?: TaskReview,
/**
 * The outermost first.
 */
headings: Array<string>,
/**
 * The rules and notes that it shares with other tasks.
 */
shared: string, };

/**
 * What is left out stays as it is.
 */
export type TaskEdit = { id: string, text?: string, after?: Array<string>, checks?: Array<string>,
/**
 * Its criteria, which stand in its text.
 */
doneWhen?: Array<string>, };

export type TaskId = { id: string, };

export type TaskLanding = { id: string, title: string, landed: boolean,
/**
 * Why it was left.
 */
reason: string | null,
/**
 * The next step for one that was left, in a terminal.
 */
hint: string | null,
/**
 * It is not verified, and lands once the user has agreed to that.
 */
needsConfirmation: boolean,
/**
 * Its doubts, and whatever else is worth knowing of one that landed.
 */
warnings: Array<string>, };

export type TaskList = { text: string,
/**
 * Read it as a list. Otherwise all of it is one task.
 */
split?: boolean,
/**
 * What to take for a task. Unless given, it is the likeliest.
 */
by?: ReadBy, };

export type TaskMove = { id: string,
/**
 * The task that it is put just before; with none it goes last.
 */
before: string | null, };

/**
 * It has one of `preview`, `published` and `error`.
 */
export type TaskPullRequest = { id: string, title: string, preview: PullRequestPreview | null, pullRequest: Published | null, error: ApiError | null, };

/**
 * The task that a run belongs to.
 */
export type TaskRef = { id: string, title: string,
/**
 * The folder of its project.
 */
project: string,
/**
 * False before it begins, and once it has landed or been dropped.
 */
worktree: boolean,
/**
 * `None` for a planner, and for a task in the archive.
 */
status: TaskStatus | null,
/**
 * As in the task's row.
 */
actions: Array<Action>, };

export type TaskReview = {
/**
 * What the whole task changed, in its team's words.
 */
summary: string,
/**
 * Without what their commands printed.
 */
criteria: Array<Criterion>, toRead: LinesToRead | null,
/**
 * What the proof does not show, but for the criteria.
 */
gaps: Array<Gap>,
/**
 * What a builder or an auditor said that it could not verify, in any round.
 */
unverified: Array<string>,
/**
 * Those that await an answer. Each id is `TASK/ID`.
 */
questions: Array<Notice>, overlaps: Array<Overlap>,
/**
 * The lines of the memory that it wrote.
 */
remembered: Array<string>, };

export type TaskRow = { id: string, title: string, status: TaskStatus, after: Array<string>,
/**
 * `None` until it has begun.
 */
branch: string | null,
/**
 * Its folder, by which its run is opened, also once the worktree has been removed.
 */
path: string | null, verified: boolean, doubts: Array<string>,
/**
 * Over all its attempts.
 */
spend: Spend,
/**
 * Why it has this status, where that is not plain.
 */
reason: string | null,
/**
 * What the user can do to it, best first.
 */
actions: Array<Action>,
/**
 * `None` until it has begun.
 */
run?: TaskRun, pullRequest?: PullRequest,
/**
 * Where the job of `pullRequests` stands, unless it is done.
 */
pullRequestNote?: string,
/**
 * Only on the morning's page, for a task that is complete.
 */
review?: TaskReview, };

export type TaskRun = { lane: number | null,
/**
 * What it is doing now.
 */
activity: string | null,
/**
 * What brought it to rest, if it needs the user.
 */
stop: StopKind | null,
/**
 * What its team asks, with the lines that the row's `reason` runs together.
 */
question?: string,
/**
 * How much was proved, in a few words.
 */
proof: string | null, badge: BadgeLevel | null, size: DiffStat, openNotices: number,
/**
 * It cannot land as it is, and `sync` would mend that.
 */
needsSync: boolean,
/**
 * It can land unread, as can all that lands before it.
 */
proved: boolean, };

export type TaskStatus = "queued" | "running" | "needs_you" | "blocked" | "completed" | "landed" | "dropped";

export type TasksMessage = { text: string, };

export type Team = {
/**
 * Those in force, in id order. `provider` is null where the file names none.
 */
participants: Array<Participant>,
/**
 * The provider of those that name none; null if none is adopted.
 */
defaultProvider: string | null, problems: Array<Problem>,
/**
 * The ids whose files have an edit that is not in force; see `heldEdits`.
 */
held: Array<string>, };

/**
 * Of all the checks of a claim.
 */
export type TestReport = { passed: number, failed: number, skipped: number,
/**
 * The ids of the tests that the work added.
 */
added: Array<string>,
/**
 * Those of them that do not pass without the change.
 */
failWithoutChange: Array<string>, failing: Array<string>, };

/**
 * Of one check.
 */
export type TestSummary = { passed: number, failed: number, skipped: number,
/**
 * The tests that failed, but for the `known` ones.
 */
failing: Array<string>,
/**
 * The known failures that failed.
 */
known: Array<string>,
/**
 * Each of `failing` failed before the work too.
 */
failedBefore: boolean,
/**
 * A runner was told to exit 0 in spite of its failures, so the exit code speaks of the rest.
 */
wentOn: boolean,
/**
 * Why a report could not be read.
 */
problem: string | null, };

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

export type TitledRemark = { title: string, task: string, kind: RemarkKind, text: string, };

export type Together = {
/**
 * The ids of the tasks that pass the checks together, in the order in which they land.
 */
tasks: Array<string>,
/**
 * The commit of the base that they were merged on.
 */
baseCommit: string,
/**
 * More are being merged or checked.
 */
working: boolean,
/**
 * All that, in words.
 */
text: string, };

export type Topic = "status" | "thread" | "feed" | "notices" | "checkpoints" | "setup" | "machine";

export type TrialOutcome = "passed" | "fails_already" | "broken";

export type TrialReport = { outcome: TrialOutcome,
/**
 * What was found, and what differs from the user's checkout.
 */
message: string,
/**
 * The failure of the command that decided it, as Markdown.
 */
output: string | null,
/**
 * The likeliest first.
 */
fixes: Array<Action>, };

/**
 * Where a backlog's trial stands.
 */
export type TrialStatus = {
/**
 * No task begins until it has ended.
 */
running: boolean,
/**
 * What it is doing now.
 */
activity: string | null,
/**
 * `setup` has failed for so long that nobody should wait for it. It is tried again then.
 */
retryAt: string | null,
/**
 * While it runs, the failure of `setup` that is being tried again.
 */
report: TrialReport | null, };

export type TrustPreview = {
/**
 * The folder that trust would cover, with all that is below it.
 */
folder: string,
/**
 * The trusted folder that covers this one, which may be itself; `None` if it is not trusted.
 */
trustedBy: string | null,
/**
 * All that the folder's files would have run. Every text comes from the folder.
 */
runs: Array<WouldRun>,
/**
 * What the sandbox confines and what the folder opens up, a line each.
 */
sandbox: Array<string>,
/**
 * Faults in its files, each with the next step.
 */
warnings: Array<string>, };

export type TrustedFolder = { folder: string, };

export type Tunnel = { "state": "off" } | { "state": "opening" } | { "state": "up", url: string, } | { "state": "down", cause: string, };

export type Undo = {
/**
 * The checkpoint that was restored.
 */
restored: Checkpoint,
/**
 * The files just before that.
 */
safety: Checkpoint,
/**
 * It was an undo itself, so undoing it restores once more.
 */
redo: boolean,
/**
 * It undid an undo, so the first restore holds again.
 */
redone: boolean,
/**
 * If it was killed halfway, a sentence that says so and how to go on in a terminal. Restoring `restored`
 * finishes it.
 */
interrupted: string | null, };

export type UndoTask = { id: string,
/**
 * The user has heard of the landed tasks that came after it, which stay.
 */
confirm?: boolean,
/**
 * Do not run the checks.
 */
anyway?: boolean, };

export type UndoneTask = { id: string, title: string, base: string,
/**
 * The new commit, at which `base` now ends.
 */
commit: string, warnings: Array<string>, };

export type UnsetKey = { key: string, };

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
 * As in the project's status.
 */
cause: string | null,
/**
 * As in the project's status, less landing.
 */
actions: Array<Action>,
/**
 * Turns that ended well.
 */
turns: number, spend: Spend,
/**
 * When the run or a task last did something; for a project with neither, when it was listed.
 */
updatedAt: string,
/**
 * The run cannot go on without the user, or has left them a notice.
 */
needsUser: boolean, openNotices: number,
/**
 * The folder is gone.
 */
missing: boolean, trusted: boolean,
/**
 * `None` for a project with no tasks.
 */
backlog?: BacklogSummary, };

export type WouldRun = { kind: WouldRunKind,
/**
 * The participant's or provider's id, or the file; `setup` or `copy` for those settings; else empty.
 */
name: string,
/**
 * The exact command, or a description where there is none.
 */
what: string, };

export type WouldRunKind = "participant" | "provider" | "check" | "gate" | "cli_file";
