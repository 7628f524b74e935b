import { ShieldOff } from "lucide-react";
import { useState } from "react";
import type { RunChanges } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Checkbox, Field, Input } from "@/components/Fields";
import { toast, toastWarnings } from "@/components/Toasts";
import { Doubts } from "@/features/report/Doubts";
import { useDraft } from "@/lib/drafts";
import { plural } from "@/lib/format";
import { FileNotes } from "./FileNotes";

function describe({ canLand, commitCount, branch, base, baseMoved }: RunChanges): string {
  if (!canLand) return "This run has no commits to merge.";
  return [
    `This merges ${plural(commitCount, "commit")} from ${branch} into ${base}, with your hooks and signing, and leaves ${base} checked out.`,
    baseMoved && `Since ${base} has moved on, the checks run on the merged files first.`,
    "On a conflict nothing changes, and nothing is pushed.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function LandDialog({ onClose }: { onClose(): void }) {
  const { data: changes, error } = useRead("changes", null, { fresh: true });
  const report = useRead("report", null, { fresh: true }).data;
  const [subject, setSubject, discard, changed] = useDraft("squash subject", "");
  const [squash, setSquash] = useState(changed);
  const land = useAction("land", {
    inline: true,
    refreshes: ["changes", "report", "status"],
    onSuccess(landed) {
      discard();
      toast(`Landed in ${landed.base}`, `It now ends at ${landed.commit.slice(0, 7)}.`);
      toastWarnings(`Landed in ${landed.base}`, landed);
      onClose();
    },
  });
  const anyway = land.error?.action?.kind === "sync_or_land_anyway";
  const unproved = report?.verified === false;
  return (
    <Dialog
      size="medium"
      title="Land the work"
      description={changes && describe(changes)}
      onClose={onClose}
      draft={{ changed, discard }}
      error={land.error ?? error}
      confirm={{
        label: anyway || unproved ? "Land anyway" : "Land",
        variant: anyway || unproved ? "danger" : "primary",
        disabled: !changes?.canLand || !report,
        busy: land.isPending,
        run: () =>
          land.mutate({
            squash,
            subject: (squash && subject.trim()) || undefined,
            unproved,
            anyway,
          }),
      }}
    >
      {unproved && (
        <Callout tone="warn" icon={ShieldOff} title="This work is not verified">
          The report says how far it got.
        </Callout>
      )}
      <Doubts doubts={report?.doubts ?? []} />
      <FileNotes title="These land, and perhaps should not" files={changes?.flagged} />
      <FileNotes title="These are left out" files={changes?.uncommitted} />
      <Checkbox checked={squash} onChange={(event) => setSquash(event.target.checked)}>
        Squash into one commit
      </Checkbox>
      {squash && (
        <Field
          label="Subject"
          hint="If empty, it is the first line of what a completed run says it did."
        >
          {(id) => (
            <Input id={id} value={subject} onChange={(event) => setSubject(event.target.value)} />
          )}
        </Field>
      )}
      {land.isPending && changes?.baseMoved && !land.variables?.anyway && (
        <p role="status" className="text-muted">
          Running the checks on the merged files…
        </p>
      )}
    </Dialog>
  );
}
