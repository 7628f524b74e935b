import { History, Redo2, TriangleAlert, Undo2 } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import type { RestoreTarget, Undo } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { moment } from "@/lib/format";
import { RestoreDialog } from "./RestoreDialog";
import { restoreShown } from "./restore";

const UNDO: RestoreTarget = { type: "undo" };

function describe({ restored, safety, redo, redone, interrupted }: Undo): string {
  if (interrupted) return "A restore was interrupted, so the files may be a mix of two states.";
  const again = redone ? "You redid the restore" : `You restored “${restored.label}”`;
  return `${redo ? "You undid a restore" : again} at ${moment(safety.ts)}.`;
}

/** The last restore, for as long as it can be undone. */
export function UndoBar({ undo }: { undo: Undo }) {
  const { restored, safety, redo, interrupted } = undo;
  const [asking, setAsking] = useState<{ title: string; target: RestoreTarget } | null>(null);
  const goBack = useTask(
    async () => {
      const preview = await call("restorePreview", UNDO);
      const asShown = preview.target.id === safety.id && preview.edited.length === 0;
      if (asShown && !interrupted) await restoreShown(UNDO, preview);
      else setAsking({ title: "Go back, and take away what was done since?", target: UNDO });
    },
    { refreshes: ["checkpoints"] },
  );
  const finish = () =>
    setAsking({ title: "Finish the restore?", target: { type: "checkpoint", id: restored.id } });
  const actions = (
    <>
      {interrupted && <Button onClick={finish}>Finish it</Button>}
      <Button icon={redo ? Redo2 : Undo2} busy={goBack.isPending} onClick={() => goBack.mutate()}>
        {redo ? "Redo" : "Undo"}
      </Button>
    </>
  );
  return (
    <div className="border-b p-2">
      <Callout
        tone={interrupted ? "warn" : "accent"}
        icon={interrupted ? TriangleAlert : History}
        title={describe(undo)}
        actions={actions}
      />
      {asking && <RestoreDialog {...asking} onClose={() => setAsking(null)} />}
    </div>
  );
}
