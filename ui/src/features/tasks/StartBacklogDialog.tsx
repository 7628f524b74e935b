import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { FieldRow, Select } from "@/components/Fields";
import { Rows } from "@/components/Layout";
import { StopTimeField, TimeSelect } from "@/features/project/StopTimeField";
import { startBacklog } from "./backlog";

const counts = Array.from({ length: 16 }, (_, n) => [String(n + 1), String(n + 1)] as const);

export function LanesField({ value, onChange }: { value: number; onChange(lanes: number): void }) {
  return (
    <FieldRow label="Tasks at once" hint="Each has a worktree of its own. All share one quota.">
      {(id) => (
        <Select
          id={id}
          className="w-32 shrink-0"
          options={counts}
          value={String(value)}
          onChange={(lanes) => onChange(Number(lanes))}
        />
      )}
    </FieldRow>
  );
}

export function StartBacklogDialog({ run, onClose }: { run: RunStatus; onClose(): void }) {
  const { configUnparsable: confirm, backlog } = run;
  const present = backlog?.settings.lanes ?? 1;
  const [lanes, setLanes] = useState(present);
  const [at, setAt] = useState<string | null>(null);
  const [until, setUntil] = useState<string | null>(
    backlog?.until ? new Date(backlog.until).toTimeString().slice(0, 5) : "07:00",
  );
  const start = useTask(
    async () => {
      if (lanes !== present) await call("setConfig", { key: "backlog.lanes", value: lanes });
      await startBacklog({ at, until: until ?? "none", confirm });
    },
    { inline: true, refreshes: ["backlog", "status"], onSuccess: onClose },
  );
  return (
    <Dialog
      size="medium"
      title="Start the tasks"
      onClose={onClose}
      error={start.error}
      confirm={{
        label: confirm ? "Start anyway" : "Start",
        busy: start.isPending,
        run: () => start.mutate(),
      }}
    >
      {confirm && (
        <Callout tone="warn" icon={TriangleAlert} title="config.json cannot be read">
          The tasks would use the settings that were last read.
        </Callout>
      )}
      <Rows>
        <FieldRow label="Start time" hint="The computer stays awake until then.">
          {(id) => <TimeSelect id={id} none="Now" value={at} onChange={setAt} />}
        </FieldRow>
        <StopTimeField value={until} onChange={setUntil} />
        {onDesktop && !confirm && <LanesField value={lanes} onChange={setLanes} />}
      </Rows>
    </Dialog>
  );
}
