/** What several parts of a window do to the backlog. */

import { call } from "@/api/call";
import type { Action, ApiError, BacklogStart, BacklogSummary } from "@/api/generated";
import { toastWarnings } from "@/components/Toasts";
import { plannedStop } from "@/features/actions/plannedStop";
import { showDialog } from "@/features/project/view";
import { applySetupToTasks, setupForm } from "@/features/setup/setupForm";
import { createStore } from "@/lib/store";

/** The field for a new task is to take the focus, as soon as it is shown. */
export const wantsNewTask = createStore(false);

/** Whether it has anything that has neither landed nor been dropped. */
export function isOpen({ counts, planAwaits, status }: BacklogSummary): boolean {
  const { queued, running, needsYou, blocked, completed } = counts;
  return (
    queued + running + needsYou + blocked + completed > 0 || planAwaits || status === "running"
  );
}

export async function startBacklog(request: BacklogStart = {}) {
  // A stop time that was chosen on the first-run page.
  const planned = setupForm.get() ? plannedStop.get() : null;
  await applySetupToTasks();
  const started = await call("startBacklog", { until: planned, ...request });
  if (planned) plannedStop.set(null);
  toastWarnings("The tasks have started", started);
}

/** Starts, by way of a dialog when something must be agreed to first. */
export async function startBacklogOrAsk(request: BacklogStart = {}) {
  await startBacklog(request).catch((error: ApiError) => {
    if (error.kind === "needs_confirmation") showDialog("startBacklog");
    else if (error.action?.kind === "trust") showDialog("trust");
    else throw error;
  });
}

/** Does one of the backlog's actions. They have the kinds of a run's, and act on all tasks. */
export async function performOnBacklog(action: Action) {
  if (action.kind === "pause") await call("pauseBacklog", null);
  else if (action.kind === "stop" || action.kind === "stay_awake") await call("stopBacklog", null);
  else if (action.kind === "trust") showDialog("trust");
  else if (action.kind === "start" || action.kind === "resume" || action.kind === "raise") {
    if (action.kind === "raise") await call("setConfig", { key: action.key, value: action.value });
    await startBacklogOrAsk();
  }
}
