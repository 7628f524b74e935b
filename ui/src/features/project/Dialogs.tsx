import type { RunStatus } from "@/api/generated";
import { lazyNamed } from "@/lib/lazy";
import { useStore } from "@/lib/store";
import { closeDialog, view } from "./view";

const dialogs = {
  trust: lazyNamed("TrustDialog", () => import("@/features/trust/TrustDialog")),
  start: lazyNamed("StartDialog", () => import("./StartDialog")),
  startBacklog: lazyNamed(
    "StartBacklogDialog",
    () => import("@/features/tasks/StartBacklogDialog"),
  ),
  land: lazyNamed("LandDialog", () => import("@/features/changes/LandDialog")),
  pullRequest: lazyNamed("PullRequestDialog", () => import("@/features/forge/OpenPullRequest")),
  checkpoint: lazyNamed(
    "NewCheckpointDialog",
    () => import("@/features/checkpoints/NewCheckpointDialog"),
  ),
  newRun: lazyNamed("NewRunDialog", () => import("@/features/goal/NewRunDialog")),
  prove: lazyNamed("ProveDialog", () => import("@/features/report/ProveDialog")),
};

/** The dialogs that more than one place can open. */
export function Dialogs({ run }: { run: RunStatus }) {
  const { dialog } = useStore(view);
  if (!dialog) return null;
  const Shown = dialogs[dialog];
  return <Shown run={run} onClose={closeDialog} />;
}
