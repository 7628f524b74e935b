import { Check, GitMerge, ShieldOff } from "lucide-react";
import { useState } from "react";
import type { RunChanges } from "@/api/generated";
import { refresh, useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Checkbox, Field, Input } from "@/components/Fields";
import { toast } from "@/components/Toasts";
import { showDialog } from "@/features/project/view";
import { plural } from "@/lib/format";

export function LandButton({ primary }: { primary?: boolean }) {
  const { data } = useRead("changes", null, { fresh: true });
  if (data?.canLand) {
    return (
      <Button
        variant={primary ? "primary" : "secondary"}
        icon={GitMerge}
        onClick={() => showDialog("land")}
      >
        Land
      </Button>
    );
  }
  if (!data?.landed) return null;
  return (
    <span className="flex h-7 items-center gap-1.5 pr-2 font-medium text-good">
      <Check />
      Landed in {data.base}
    </span>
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
  const [squash, setSquash] = useState(false);
  const [subject, setSubject] = useState("");
  const land = useAction("land", {
    inline: true,
    async onSuccess({ base, commit }) {
      await refresh("changes");
      toast(`Landed in ${base}`, `It now ends at ${commit.slice(0, 7)}.`);
      onClose();
    },
  });
  return (
    <Dialog
      title="Land the work"
      description={changes.data && describe(changes.data)}
      onClose={onClose}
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
