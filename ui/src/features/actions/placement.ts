/** Where in a window each of `status.actions` stands. */

import type { Action, RunStatus } from "@/api/generated";
import { offered } from "@/features/project/run";

/** Each has a card of its own, or a place in the header. */
const PLACED: Action["kind"][] = [
  "approve",
  "deny",
  "pause",
  "review_edits",
  "start",
  "stay_awake",
  "stop",
  "trust",
];

/**
 * The action that gets the run going. What a start still lacks may be typed in the window and not
 * yet saved, so Start also stands in for those steps, and leads to them if it must.
 */
export function startAction(run: RunStatus): Action | undefined {
  const lacking = run.status === "idle" && offered(run, "write_goal", "set_up", "trust");
  return (
    offered(run, "start", "resume") ?? (lacking ? { kind: "start", label: "Start" } : undefined)
  );
}

/** Several ceilings are raised by one button. */
export function joinRaises(actions: Action[]): Action[] {
  const raises = actions.filter(({ kind }) => kind === "raise");
  const labels = raises.map(({ label }, n) => (n > 0 ? label.replace(/^Raise (to )?/, "") : label));
  return actions.flatMap((action): Action[] => {
    if (action.kind !== "raise") return [action];
    return action === raises[0] ? [{ ...action, label: `${labels.join(", ")} and resume` }] : [];
  });
}

/** What stands beside the cause of a stop, best first. In a read-only folder one can only look. */
export function stopActions({ actions }: Pick<RunStatus, "actions">): Action[] {
  const readOnly = offered({ actions }, "trust") !== undefined;
  const fits = ({ kind }: Action) => (readOnly ? kind.startsWith("open_") : !PLACED.includes(kind));
  return joinRaises(actions.filter(fits)).map((action) =>
    action.kind === "resume" ? { ...action, label: "Resume the run" } : action,
  );
}
