import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { RunStatus } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Rows } from "@/components/Layout";
import { startAction } from "@/features/actions/placement";
import { plannedStop } from "@/features/actions/plannedStop";
import { startRun } from "@/features/actions/startRun";
import { StopTimeField } from "./StopTimeField";

function presentStop({ until }: RunStatus): string | null {
  const ahead = until && Date.parse(until) > Date.now();
  return plannedStop.get() ?? (ahead ? new Date(until).toTimeString().slice(0, 5) : null);
}

export function StartDialog({ run, onClose }: { run: RunStatus; onClose(): void }) {
  const confirm = run.configUnparsable;
  const [until, setUntil] = useState(presentStop(run) ?? (confirm ? null : "07:00"));
  const start = useTask(startRun, { inline: true, onSuccess: onClose });
  const verb = startAction(run)?.label ?? "Resume";
  return (
    <Dialog
      size="medium"
      title={`${verb} the run`}
      onClose={onClose}
      error={start.error}
      confirm={{
        label: confirm ? `${verb} anyway` : verb,
        busy: start.isPending,
        run: () => start.mutate({ until, confirm }),
      }}
    >
      {confirm && (
        <Callout tone="warn" icon={TriangleAlert} title="config.json cannot be read">
          The run would use{" "}
          {run.startedAt ? "the settings that it last read" : "the default settings"}.
        </Callout>
      )}
      <Rows>
        <StopTimeField value={until} onChange={setUntil} />
      </Rows>
    </Dialog>
  );
}
