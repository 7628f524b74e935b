import { CircleStop, Pause, Play } from "lucide-react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { RunStatus, StartRequest } from "@/api/generated";
import { useAction, useTask } from "@/api/queries";
import { toastWarnings } from "@/components/Toasts";
import type { Command } from "@/features/palette/commands";
import { draft, sendDraft } from "@/features/thread/draft";
import { showDialog } from "./view";

export interface RunControl extends Command {
  busy: boolean;
}

export function isActive({ status }: RunStatus): boolean {
  return status === "running" || status === "waiting";
}

/** The first-run page stands in for the thread, and has the Start button. */
export function needsSetUp({ trusted, hasTeam, status }: RunStatus): boolean {
  return onDesktop && trusted && !hasTeam && status === "idle";
}

export function startLabel({ status }: RunStatus): string {
  return status === "idle" || status === "completed" ? "Start" : "Resume";
}

/** With no goal yet, what is typed in the composer is the goal. */
export async function startRun(request: StartRequest) {
  if (draft.get().text.trim() && !(await call("status", null)).hasGoal) await sendDraft(false);
  toastWarnings("The run has started", await call("start", request));
}

/** Starts or resumes the run, by way of a dialog when something must be agreed to first. */
export function useStart(run: RunStatus): RunControl {
  const start = useTask(startRun);
  return {
    label: startLabel(run),
    icon: Play,
    busy: start.isPending,
    run() {
      if (!run.trusted) showDialog("trust");
      else if (run.configUnparsable) showDialog("start");
      else start.mutate({ until: null, confirm: false });
    },
  };
}

/** The controls that apply to the run as it stands. */
export function useRunControls(
  run: RunStatus,
): Partial<Record<"start" | "pause" | "stop", RunControl>> {
  const start = useStart(run);
  const pause = useAction("pause");
  const stop = useAction("stop");
  const over = ["idle", "completed", "stopped"].includes(run.status);
  const heldByGate = run.status === "gated" && run.daemon.alive;
  return {
    // A pause that waits for the turn to end can still be called off.
    ...((!isActive(run) || run.halt === "pause") && !heldByGate && !needsSetUp(run) && { start }),
    ...(isActive(run) &&
      !run.halt && {
        pause: {
          label: "Pause",
          icon: Pause,
          busy: pause.isPending,
          run: () => pause.mutate(null),
        },
      }),
    ...(!over && {
      stop: { label: "Stop", icon: CircleStop, busy: stop.isPending, run: () => stop.mutate(null) },
    }),
  };
}
