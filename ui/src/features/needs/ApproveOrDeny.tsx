import { Check } from "lucide-react";
import { useState } from "react";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Field, TextArea } from "@/components/Fields";
import { submitOnCommandEnter } from "@/lib/keys";

function DenyDialog({ id, onClose }: { id: string; onClose(): void }) {
  const [reason, setReason] = useState("");
  const deny = useAction("deny", { inline: true, onSuccess: onClose });
  return (
    <Dialog
      title="Deny this request?"
      onClose={onClose}
      error={deny.error}
      confirm={{ label: "Deny", busy: deny.isPending, run: () => deny.mutate({ id, reason }) }}
    >
      <Field label="Reason" hint="Optional. The team reads it and goes on.">
        {(field) => (
          <TextArea
            id={field}
            rows={3}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
            onKeyDown={submitOnCommandEnter}
          />
        )}
      </Field>
    </Dialog>
  );
}

/** Approves or denies exactly the gate or proposal that is shown. */
export function ApproveOrDeny({ id, denyOnly }: { id: string; denyOnly?: boolean }) {
  const [denying, setDenying] = useState(false);
  const approve = useAction("approve");
  return (
    <>
      <Button onClick={() => setDenying(true)}>Deny</Button>
      {!denyOnly && (
        <Button
          variant="primary"
          icon={Check}
          busy={approve.isPending}
          onClick={() => approve.mutate({ id })}
        >
          Approve
        </Button>
      )}
      {denying && <DenyDialog id={id} onClose={() => setDenying(false)} />}
    </>
  );
}
