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
