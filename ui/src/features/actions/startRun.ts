import { call, pageProject } from "@/api/call";
import type { ApiError, StartRequest } from "@/api/generated";
import { toastWarnings } from "@/components/Toasts";
import { saveTextDrafts } from "@/features/goal/drafts";
import { showDialog } from "@/features/project/view";
import { applySetup, listLanes, setupForm } from "@/features/setup/setupForm";
import { startBacklogOrAsk } from "@/features/tasks/backlog";
import { draft, sendDraft } from "@/features/thread/draft";
import { plannedStop } from "./plannedStop";

interface Choices {
  /** In place of the planned stop time. `null` is none at all. */
  until?: string | null;
  confirm?: boolean;
}

/** Every start goes through here, so that the run begins with what the window shows. */
export async function startRun({ until, confirm = false }: Choices = {}) {
  await saveTextDrafts();
  if (setupForm.get() && listLanes.get() !== null) {
    return startBacklogOrAsk(until === undefined ? { confirm } : { until, confirm });
  }
  if (setupForm.get()) await applySetup();
  // With no goal yet, what is typed in the composer is the goal.
  else if (draft.get().text.trim() && !(await call("status", null)).hasGoal) await sendDraft(false);
  await startAgain({ until: until === undefined ? plannedStop.get() : (until ?? "none"), confirm });
}

/** The start itself, which is all that is left to do when one was refused. */
export async function startAgain(request: StartRequest, run = pageProject) {
  const started = await call("start", request, run);
  plannedStop.set(null);
  toastWarnings("The run has started", started);
}

/** Starts, by way of a dialog when something must be agreed to first. */
export async function startOrAsk() {
  await startRun().catch((error: ApiError) => {
    if (error.kind === "needs_confirmation") showDialog("start");
    else if (error.action?.kind === "trust") showDialog("trust");
    else throw error;
  });
}
