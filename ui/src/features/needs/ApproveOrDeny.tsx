import { Check } from "lucide-react";
import { useState } from "react";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Field, TextArea } from "@/components/Fields";
import { useDelivery } from "@/features/actions/useDelivery";
import { offered, useRun } from "@/features/project/run";
import { useDraft } from "@/lib/drafts";
import { submitOnCommandEnter } from "@/lib/keys";

interface DenyProps {
  id: string;
  delivery: ReturnType<typeof useDelivery>;
  onClose(): void;
}

function DenyDialog({ id, delivery, onClose }: DenyProps) {
  const [reason, setReason, discard, changed] = useDraft(`denial ${id}`, "");
  const deny = useAction("deny", {
    inline: true,
    refreshes: ["status"],
    onSuccess(heard) {
      discard();
      onClose();
      return delivery.after(heard);
    },
  });
  return (
    <Dialog
      title="Deny this request?"
      onClose={onClose}
      draft={{ changed, discard }}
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
      {delivery.choice}
    </Dialog>
  );
}

/** Approves or denies exactly the gate or proposal that is shown. */
export function ApproveOrDeny({ id, denyOnly }: { id: string; denyOnly?: boolean }) {
  const [denying, setDenying] = useState(false);
  const mayApprove = offered(useRun(), "approve") !== undefined;
  const delivery = useDelivery("Your answer", true);
  const approve = useAction("approve", { refreshes: ["status"], onSuccess: delivery.after });
  return (
    <>
      {delivery.choice}
      <Button onClick={() => setDenying(true)}>Deny</Button>
      {!denyOnly && mayApprove && (
        <Button
          variant="primary"
          icon={Check}
          busy={approve.isPending}
          onClick={() => approve.mutate({ id })}
        >
          Approve
        </Button>
      )}
      {denying && <DenyDialog id={id} delivery={delivery} onClose={() => setDenying(false)} />}
    </>
  );
}
