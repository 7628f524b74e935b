import { FileLock } from "lucide-react";
import { Suspense } from "react";
import { onDesktop } from "@/api/desktop";
import type { HeldEdit } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { lazyNamed } from "@/lib/lazy";

const Patch = lazyNamed("Patch", () => import("../diff/Patch"));

export function HeldCard({ edit }: { edit: HeldEdit }) {
  const accept = useAction("acceptEdits");
  const discard = useAction("discardEdits");
  const shown = { edits: [edit] };
  const actions = (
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
    <Callout
      tone="warn"
      icon={FileLock}
      title={`An edit of ${edit.file} is held back`}
      actions={onDesktop && actions}
    >
      <p>
        It appeared during a turn, and the team may not change its own rules. The run ignores it
        until you accept it.
      </p>
      <div className="overflow-clip rounded-md border bg-surface text-ink">
        <Suspense>
          <Patch path={edit.file} patch={edit.diff} />
        </Suspense>
      </div>
    </Callout>
  );
}
