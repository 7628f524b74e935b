import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { RunStatus } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Rows } from "@/components/Layout";
import { StopTimeField } from "./StopTimeField";
import { startLabel, startRun } from "./useRunControls";

export function StartDialog({ run, onClose }: { run: RunStatus; onClose(): void }) {
  const confirm = run.configUnparsable;
  const [until, setUntil] = useState(confirm ? null : "07:00");
  const start = useTask(startRun, { inline: true, onSuccess: onClose });
  return (
    <Dialog
      size="medium"
      title={`${startLabel(run)} the run`}
      onClose={onClose}
      error={start.error}
      confirm={{
        label: confirm ? `${startLabel(run)} anyway` : startLabel(run),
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
