import { Check, GitMerge, ShieldOff } from "lucide-react";
import { useState } from "react";
import type { RunChanges } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Checkbox, Field, Input } from "@/components/Fields";
import { toast } from "@/components/Toasts";
import { showDialog } from "@/features/project/view";
import { useDraft } from "@/lib/drafts";
import { plural } from "@/lib/format";

export function Landed({ changes }: { changes?: RunChanges | null }) {
  if (!changes?.landed || changes.canLand) return null;
  return (
    <span className="flex min-h-7 items-center gap-1.5 pr-2 font-medium text-good">
      <Check />
      Landed in {changes.base}
    </span>
  );
}

export function LandButton() {
  const { data } = useRead("changes", null, { fresh: true });
  if (!data?.canLand) return <Landed changes={data} />;
  return (
    <Button icon={GitMerge} onClick={() => showDialog("land")}>
      Land
    </Button>
  );
}

function describe({ canLand, commitCount, branch, base, uncommitted }: RunChanges): string {
  if (!canLand) return "This run has no commits to merge.";
  const left =
    uncommitted.length > 0
      ? ` It leaves out ${plural(uncommitted.length, "uncommitted file")}.`
      : "";
  return `This merges ${plural(commitCount, "commit")} from ${branch} into ${base}, with your hooks and signing. On a conflict nothing changes, and nothing is ever pushed.${left}`;
}

export function LandDialog({ onClose }: { onClose(): void }) {
  const changes = useRead("changes", null, { fresh: true });
  const report = useRead("report", null).data;
  const [subject, setSubject, discard, changed] = useDraft("squash subject", "");
  const [squash, setSquash] = useState(changed);
  const land = useAction("land", {
    inline: true,
    refreshes: ["changes", "report", "status"],
    onSuccess({ base, commit }) {
      discard();
      toast(`Landed in ${base}`, `It now ends at ${commit.slice(0, 7)}.`);
      onClose();
    },
  });
  return (
    <Dialog
      title="Land the work"
      description={changes.data && describe(changes.data)}
      onClose={onClose}
      draft={{ changed, discard }}
      error={land.error ?? changes.error}
      confirm={{
        label: "Land",
        disabled: !changes.data?.canLand,
        busy: land.isPending,
        run: () => land.mutate({ squash, subject: (squash && subject.trim()) || undefined }),
      }}
    >
      {report?.verified === false && (
        <Callout tone="warn" icon={ShieldOff} title="This work is not verified">
          The report says how far it got.
        </Callout>
      )}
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
    </Dialog>
  );
}
