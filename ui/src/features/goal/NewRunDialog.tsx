import { useState } from "react";
import { useAction } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { Checkbox } from "@/components/Fields";
import { toast, toastWarnings } from "@/components/Toasts";

export function NewRunDialog({ onClose }: { onClose(): void }) {
  const [keepMemory, setKeepMemory] = useState(true);
  const newRun = useAction("newRun", {
    inline: true,
    onSuccess(answer) {
      toast("The run was put away");
      toastWarnings("The run was put away", answer);
      onClose();
    },
  });
  return (
    <Dialog
      title="Begin a new run?"
      description="This run's goal, thread and spend move to Past runs. Your files, the team and the settings stay as they are."
      onClose={onClose}
      error={newRun.error}
      confirm={{
        label: "New run",
        busy: newRun.isPending,
        run: () => newRun.mutate({ keepMemory }),
      }}
    >
      <Checkbox checked={keepMemory} onChange={(event) => setKeepMemory(event.target.checked)}>
        Keep the team's memory
      </Checkbox>
    </Dialog>
  );
}
