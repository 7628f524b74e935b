/** Questions that several parts of a window ask about the run. */

import type { Action, RunStatus } from "@/api/generated";
import { useRead } from "@/api/queries";

export function isActive({ status }: Pick<RunStatus, "status">): boolean {
  return status === "running" || status === "waiting";
}

/** The first of the run's actions that has one of these kinds. */
export function offered(run: Pick<RunStatus, "actions"> | undefined, ...kinds: Action["kind"][]) {
  return run?.actions.find(({ kind }) => kinds.includes(kind));
}

/** The status that the window has read, for a part that is not handed it. */
export function useRun(): RunStatus | undefined {
  return useRead("status", null, { fresh: true }).data;
}

/** Whether the project has tasks, and no run in the user's own checkout. */
export function hasOnlyTasks({ backlog, startedAt, hasGoal }: RunStatus): boolean {
  return backlog !== undefined && !startedAt && !hasGoal;
}

/** Whether the page shows a task that has landed or was dropped. */
export function isClosed({ task }: RunStatus): boolean {
  if (!task) return false;
  return task.status ? ["landed", "dropped"].includes(task.status) : !task.worktree;
}

/** Whether anything may change the run's files, or be said to its team. */
export const isChangeable = (run: RunStatus) => run.trusted && !isClosed(run);

/** The same, for a part that is not handed the status. */
export function useChangeable(): boolean {
  const run = useRun();
  return run === undefined || isChangeable(run);
}
