import type { RunStatus } from "@/api/generated";
import { LandDialog } from "@/features/changes/LandDialog";
import { NewCheckpointDialog } from "@/features/checkpoints/NewCheckpointDialog";
import { PullRequestDialog } from "@/features/forge/OpenPullRequest";
import { NewRunDialog } from "@/features/goal/NewRunDialog";
import { ProveDialog } from "@/features/report/ProveDialog";
import { StartBacklogDialog } from "@/features/tasks/StartBacklogDialog";
import { TrustDialog } from "@/features/trust/TrustDialog";
import { useStore } from "@/lib/store";
import { StartDialog } from "./StartDialog";
import { closeDialog, view } from "./view";

const dialogs = {
  trust: TrustDialog,
  start: StartDialog,
  startBacklog: StartBacklogDialog,
  land: LandDialog,
  pullRequest: PullRequestDialog,
  checkpoint: NewCheckpointDialog,
  newRun: NewRunDialog,
  prove: ProveDialog,
};

/** The dialogs that more than one place can open. */
export function Dialogs({ run }: { run: RunStatus }) {
  const { dialog } = useStore(view);
  if (!dialog) return null;
  const Shown = dialogs[dialog];
  return <Shown run={run} onClose={closeDialog} />;
}
