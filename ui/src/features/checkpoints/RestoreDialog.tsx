import { FileLock, FileMinus, FilePen, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Restore, RestoreTarget } from "@/api/generated";
import { useRead, useTask } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Verbatim } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { plural } from "@/lib/format";
import { restoreShown } from "./restore";

function Files({ fate, icon, paths }: { fate: string; icon: ReactNode; paths: string[] }) {
  return (
    <div className="space-y-1.5">
      <h3 className="flex items-center gap-2 font-medium">
        {icon}
        {fate}
        <span className="font-normal text-muted">
          {paths.length > 0 ? plural(paths.length, "file") : "None"}
        </span>
      </h3>
      {paths.length > 0 && <Verbatim label={fate}>{paths.join("\n")}</Verbatim>}
    </div>
  );
}

function Plan({ plan: { written, deleted, kept, edited } }: { plan: Restore }) {
  return (
    <>
      {edited.length > 0 && (
        <Callout
          tone="warn"
          icon={TriangleAlert}
          title="This takes away edits made since the restore"
        >
          {edited.join(", ")}
        </Callout>
      )}
      <Files fate="Written" icon={<FilePen className="text-accent" />} paths={written} />
      <Files fate="Deleted" icon={<FileMinus className="text-bad" />} paths={deleted} />
      <Files
        fate="Kept"
        icon={<FileLock className="text-muted" />}
        paths={kept.map(({ path, reason }) => `${path} (${reason})`)}
      />
    </>
  );
}

interface Props {
  title: string;
  target: RestoreTarget;
  onClose(): void;
}

export function RestoreDialog({ title, target, onClose }: Props) {
  // Not `fresh`, which would change it unnoticed on a return to the window.
  const preview = useRead("restorePreview", target, { once: true });
  const restore = useTask(
    (shown: Restore) =>
      restoreShown(target, shown).catch(async (error) => {
        await preview.refetch();
        throw error;
      }),
    { inline: true, refreshes: ["checkpoints"], onSuccess: onClose },
  );
  return (
    <Dialog
      size="medium"
      title={title}
      description="The files as they are now go into a checkpoint first, so you can undo this. The team is told."
      onClose={onClose}
      error={restore.error}
      confirm={{
        label: "Restore",
        disabled: !preview.data,
        busy: restore.isPending,
        run: () => preview.data && restore.mutate(preview.data),
      }}
    >
      <Loaded query={preview}>{(plan) => <Plan plan={plan} />}</Loaded>
    </Dialog>
  );
}
