import type { Action, RunStatus } from "@/api/generated";
import { ActionControl } from "./ActionControl";
import { canPerform } from "./perform";
import { stopActions } from "./placement";

const SHOWN = 3;

/** The buttons for a run at rest. The phone names the best step even if it cannot take it. */
export function StopActions({ run, except }: { run: RunStatus; except?: Action["kind"] }) {
  return stopActions(run)
    .filter((action) => action.kind !== except)
    .filter((action, index) => index === 0 || canPerform(action))
    .slice(0, SHOWN)
    .map((action, index) => (
      <ActionControl key={action.kind} action={action} primary={index === 0} />
    ));
}
