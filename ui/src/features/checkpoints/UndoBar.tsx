import { History, Redo2, TriangleAlert, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Checkpoint, Undo } from "@/api/generated";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Prose } from "@/components/Prose";
import { moment, withoutCommands } from "@/lib/format";
import { RestoreDialog } from "./RestoreDialog";
import { useRestore } from "./useRestore";

/** The last restore, for as long as it can be undone. */
export function UndoBar({ undo, checkpoints }: { undo: Undo; checkpoints: Checkpoint[] }) {
  const { restored, safety, redo, interrupted } = undo;
  const [previewing, setPreviewing] = useState(false);
  // Going back would also take away what was done since, which the user should see first.
  const overtaken = checkpoints.some(
    ({ kind, ts }) => kind !== "restored" && Date.parse(ts) > Date.parse(safety.ts),
  );
  const restore = useRestore();
  const done = redo ? "You undid a restore" : `You restored “${restored.label}”`;
  const actions = (
    <>
      {interrupted && (
        <Button
          busy={restore.isPending}
          onClick={() => restore.mutate({ type: "checkpoint", id: restored.id })}
        >
          Finish it
        </Button>
      )}
      <Button
        icon={redo ? Redo2 : Undo2}
        busy={restore.isPending}
        onClick={() => (overtaken ? setPreviewing(true) : restore.mutate({ type: "undo" }))}
      >
        {redo ? "Redo" : "Undo"}
      </Button>
    </>
  );
  return (
    <div className="border-b p-2">
      <Callout
        tone={interrupted ? "warn" : "accent"}
        icon={interrupted ? TriangleAlert : History}
        title={
          interrupted ? (
            <Prose>{withoutCommands(interrupted)}</Prose>
          ) : (
            `${done} at ${moment(safety.ts)}.`
          )
        }
        actions={actions}
      />
      {previewing && (
        <RestoreDialog
          title="Go back, and take away the work done since?"
          target={{ type: "undo" }}
          onClose={() => setPreviewing(false)}
        />
      )}
    </div>
  );
}
