import { FileLock } from "lucide-react";
import { onDesktop } from "@/api/desktop";
import type { HeldEdit } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { PinnedCallout } from "@/components/Callout";
import { Editable } from "@/features/trust/Editable";
import { lazyNamed } from "@/lib/lazy";

const Patch = lazyNamed("Patch", () => import("../diff/Patch"));

export function HeldCard({ edit }: { edit: HeldEdit }) {
  const accept = useAction("acceptEdits", { refreshes: ["status"] });
  const discard = useAction("discardEdits", { refreshes: ["status"] });
  const shown = { edits: [edit] };
  const missing = /^\+\+\+ \/dev\/null/m.test(edit.diff);
  const actions = missing ? (
    <>
      <Button busy={accept.isPending} onClick={() => accept.mutate(shown)}>
        Accept the deletion
      </Button>
      <Button variant="primary" busy={discard.isPending} onClick={() => discard.mutate(shown)}>
        Bring it back
      </Button>
    </>
  ) : (
    <>
      <Button busy={discard.isPending} onClick={() => discard.mutate(shown)}>
        Discard
      </Button>
      <Button variant="primary" busy={accept.isPending} onClick={() => accept.mutate(shown)}>
        Accept the edit
      </Button>
    </>
  );
  return (
    <PinnedCallout
      tone="warn"
      icon={FileLock}
      title={missing ? `${edit.file} is missing` : `An edit of ${edit.file} is held back`}
      actions={onDesktop && <Editable>{actions}</Editable>}
    >
      <p>
        {missing
          ? "The run keeps its own copy until you accept that the file is gone."
          : "It appeared during a turn, and the team may not change its own rules. The run ignores it until you accept it."}
      </p>
      <div className="overflow-clip rounded-md border bg-surface text-ink">
        <Patch path={edit.file} patch={edit.diff} />
      </div>
    </PinnedCallout>
  );
}
