import { FileLock, FileMinus, FilePen } from "lucide-react";
import type { ReactNode } from "react";
import type { Restore, RestoreTarget } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { Verbatim } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { plural } from "@/lib/format";
import { useRestore } from "./useRestore";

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

function Plan({ plan: { written, deleted, kept } }: { plan: Restore }) {
  return (
    <>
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
  const preview = useRead("restorePreview", target, { fresh: true });
  const restore = useRestore(onClose);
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
        run: () => restore.mutate(target),
      }}
    >
      <Loaded query={preview}>{(plan) => <Plan plan={plan} />}</Loaded>
    </Dialog>
  );
}
