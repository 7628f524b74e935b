import { plural } from "@/lib/format";

interface Props {
  stat: { files?: number; insertions: number; deletions: number };
}

export function DiffStat({ stat: { files, insertions, deletions } }: Props) {
  return (
    <span className="inline-flex shrink-0 gap-1.5 whitespace-nowrap text-sm tabular-nums">
      {files !== undefined && <span className="text-muted">{plural(files, "file")}</span>}
      <span className="text-good">+{insertions.toLocaleString("en-US")}</span>
      <span className="text-bad">−{deletions.toLocaleString("en-US")}</span>
    </span>
  );
}
