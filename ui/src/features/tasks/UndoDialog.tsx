import type { TaskRow } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { toastWarnings } from "@/components/Toasts";
import { forgetLanding } from "./Landing";

export function UndoDialog({ task, onClose }: { task: TaskRow; onClose(): void }) {
  const undo = useAction("undoTask", {
    inline: true,
    refreshes: ["backlog"],
    onSuccess(undone) {
      toastWarnings("The task was undone", undone);
      forgetLanding();
      onClose();
    },
  });
  // Landed tasks came after it, and the message names them.
  const warning = undo.error?.kind === "needs_confirmation" ? undo.error.message : undefined;
  return (
    <Dialog
      title={`Undo “${task.title}”?`}
      description={
        warning ??
        "A new commit takes it off the base, once the checks pass without it. It can be landed again."
      }
      error={warning ? null : undo.error}
      onClose={onClose}
      confirm={{
        label: warning ? "Undo anyway" : "Undo",
        variant: "danger",
        busy: undo.isPending,
        run: () => undo.mutate({ id: task.id, confirm: warning !== undefined }),
      }}
    />
  );
}
