import { Archive, GitMerge } from "lucide-react";
import { useState } from "react";
import type { RunStatus } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Checkbox } from "@/components/Fields";
import { toast, toastWarnings } from "@/components/Toasts";
import { useComments } from "@/features/diff/comments";
import { isPending } from "@/features/notices/NoticeCard";
import { showDialog } from "@/features/project/view";
import { plural } from "@/lib/format";
import { carryDraftsOver } from "./drafts";

export function NewRunDialog({ run, onClose }: { run: RunStatus; onClose(): void }) {
  const notices = useRead("notices", null);
  const own = notices.data?.filter(({ task }) => !task);
  const unfinished = Object.entries({
    "unanswered notice": own?.filter(isPending).length ?? 0,
    "queued message": run.queued.length,
    "unsent review comment": useComments().comments.length,
  }).flatMap(([noun, amount]) => (amount > 0 ? [plural(amount, noun)] : []));
  const changes = useRead("changes", null, { fresh: true });
  const unlanded = changes.data?.canLand ? changes.data.branch : null;
  const [keepMemory, setKeepMemory] = useState(true);
  const newRun = useAction("newRun", {
    inline: true,
    async onSuccess(answer) {
      await carryDraftsOver();
      // The dialog has said so beforehand.
      const warnings = answer.warnings.filter((text) => !unlanded || !text.includes(unlanded));
      toast("The run was put away");
      toastWarnings("The run was put away", { warnings });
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
        // Its warnings must be seen first, and they move the button.
        disabled: changes.isPending || notices.isPending,
        busy: newRun.isPending,
        run: () => newRun.mutate({ keepMemory }),
      }}
    >
      {unlanded && (
        <Callout
          tone="warn"
          icon={GitMerge}
          title="This run's work has not landed"
          actions={<Button onClick={() => showDialog("land")}>Land it first</Button>}
        >
          It stays on {unlanded}, and a run that starts from there takes it along.
        </Callout>
      )}
      {unfinished.length > 0 && (
        <Callout tone="warn" icon={Archive} title="The new run does not take these along">
          {new Intl.ListFormat("en").format(unfinished)}.
        </Callout>
      )}
      <Checkbox checked={keepMemory} onChange={(event) => setKeepMemory(event.target.checked)}>
        Keep the team's memory
      </Checkbox>
    </Dialog>
  );
}
