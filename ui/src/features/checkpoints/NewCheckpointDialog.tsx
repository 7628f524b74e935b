import { useAction } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { Field, Input } from "@/components/Fields";
import { toast } from "@/components/Toasts";
import { useDraft } from "@/lib/drafts";

export function NewCheckpointDialog({ onClose }: { onClose(): void }) {
  const [label, setLabel, discard, changed] = useDraft("checkpoint", "");
  const create = useAction("checkpoint", {
    inline: true,
    onSuccess(checkpoint) {
      toast("Checkpoint made", checkpoint.label);
      discard();
      onClose();
    },
  });
  return (
    <Dialog
      title="Make a checkpoint"
      description="It holds the files as they are now, and is never pruned."
      onClose={onClose}
      draft={{ changed, discard }}
      error={create.error}
      confirm={{
        label: "Make checkpoint",
        busy: create.isPending,
        run: () => create.mutate({ label: label.trim() || undefined }),
      }}
    >
      <Field label="Label">
        {(id) => (
          <Input
            id={id}
            placeholder="Before the refactor"
            value={label}
            onChange={(event) => setLabel(event.target.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}
