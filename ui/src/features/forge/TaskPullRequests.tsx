import { GitPullRequestArrow } from "lucide-react";
import { useState } from "react";
import type { TaskPullRequest, TaskRow } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Prose } from "@/components/Prose";
import { Loaded } from "@/components/States";
import { plural } from "@/lib/format";
import { Body } from "./Body";
import { Commits } from "./Commits";
import { Note } from "./Note";
import { PullRequestStanding } from "./PullRequestStanding";

function Entry({ task, alone }: { task: TaskPullRequest; alone: boolean }) {
  const { title, preview, pullRequest, error } = task;
  return (
    <section aria-label={title} className="card space-y-2 px-4 py-3 wrap-anywhere">
      <h3 className="font-semibold">
        {preview?.title ?? title} {preview?.draft && <Badge>Draft</Badge>}
      </h3>
      {preview && <Commits commits={preview.commits} />}
      <PullRequestStanding pullRequest={pullRequest} />
      {(preview ?? pullRequest)?.warnings.map((warning) => (
        <p key={warning} className="text-warn">
          <Prose>{warning}</Prose>
        </p>
      ))}
      {preview && (
        <details open={alone}>
          <summary className="cursor-pointer text-muted">
            {preview.branch} into {preview.base} of {preview.repository}
            {preview.updates !== null && `, updating pull request ${preview.updates}`}
          </summary>
          <Body preview={preview} />
        </details>
      )}
      <ErrorNote error={error} />
    </section>
  );
}

const entries = (tasks: TaskPullRequest[]) =>
  tasks.map((task) => <Entry key={task.id} task={task} alone={tasks.length === 1} />);

function TasksDialog({ ids, onClose }: { ids: string[]; onClose(): void }) {
  const request = { ids, all: true, draft: false, dryRun: true, commits: {} };
  const query = useRead("taskPullRequests", request, { once: true });
  const open = useAction("taskPullRequests", { inline: true, refreshes: ["backlog"] });
  const shown = (query.data ?? []).flatMap(({ id, preview }) =>
    preview ? [[id, preview.commit] as const] : [],
  );
  if (open.data) {
    return (
      <Dialog title="Pull requests" size="medium" onClose={onClose}>
        {entries(open.data)}
      </Dialog>
    );
  }
  const commits = Object.fromEntries(shown);
  return (
    <Dialog
      title="Open pull requests"
      description="Each task's branch is pushed with your login, never with force."
      size="medium"
      onClose={onClose}
      error={open.error}
      confirm={{
        label: shown.length > 0 ? `Open ${plural(shown.length, "pull request")}` : "Open",
        disabled: shown.length === 0,
        busy: open.isPending,
        run: () => open.mutate({ ...request, ids: Object.keys(commits), dryRun: false, commits }),
      }}
    >
      <Loaded query={query}>{entries}</Loaded>
    </Dialog>
  );
}

/** For the tasks that are shown as ready, and none that completes in the meantime. */
export function OpenAllPullRequests({ ready }: { ready: TaskRow[] }) {
  const [ids, setIds] = useState<string[]>();
  return (
    <>
      <Button icon={GitPullRequestArrow} onClick={() => setIds(ready.map(({ id }) => id))}>
        {ready.length === 1 ? "Open pull request" : "Open pull requests"}
      </Button>
      {ids && <TasksDialog ids={ids} onClose={() => setIds(undefined)} />}
    </>
  );
}

/** A line of its own below a task's row, since a link cannot stand within that row's button. */
export function TaskPullRequestLine({ task: { pullRequest, pullRequestNote } }: { task: TaskRow }) {
  if (!pullRequest && !pullRequestNote) return null;
  return (
    <div className="-mt-1.5 flex basis-full flex-wrap items-center gap-x-2 pb-2.5 pl-10 text-sm">
      <PullRequestStanding pullRequest={pullRequest} />
      {pullRequestNote && (
        <div className="min-w-0 pr-3 text-muted">
          <Note text={pullRequestNote} />
        </div>
      )}
    </div>
  );
}
