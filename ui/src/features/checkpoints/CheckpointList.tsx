import {
  Bookmark,
  Flag,
  GitCommitVertical,
  History,
  LifeBuoy,
  type LucideIcon,
  Pencil,
} from "lucide-react";
import { Virtuoso } from "react-virtuoso";
import type { Checkpoint, CheckpointKind } from "@/api/generated";
import { DiffStat } from "@/components/DiffStat";
import { useNames } from "@/features/project/useNames";
import { moment } from "@/lib/format";
import { moveFocusWithArrows } from "@/lib/keys";

const icons: Record<CheckpointKind, LucideIcon> = {
  start: Flag,
  work: GitCommitVertical,
  labelled: Bookmark,
  safety: LifeBuoy,
  restored: History,
  edits: Pencil,
};

interface Props {
  checkpoints: Checkpoint[];
  selected: Checkpoint;
  onSelect(id: string): void;
}

export function CheckpointList({ checkpoints, selected, onSelect }: Props) {
  const nameOf = useNames();
  return (
    <Virtuoso
      role="group"
      aria-label="Checkpoints"
      className="grow -outline-offset-2"
      data={checkpoints}
      increaseViewportBy={400}
      computeItemKey={(_, { id }) => id}
      onKeyDown={moveFocusWithArrows("button")}
      itemContent={(_, { id, label, kind, ts, author, stat }) => {
        const Icon = icons[kind];
        return (
          <div className="px-1.5 pt-1">
            <button
              type="button"
              aria-describedby={`about-${id}`}
              aria-current={id === selected.id}
              tabIndex={id === selected.id ? 0 : -1}
              onClick={() => onSelect(id)}
              className="grid w-full grid-cols-[auto_1fr_auto] items-center gap-x-2 rounded-md px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-hover aria-[current=true]:bg-hover"
            >
              <Icon className={kind === "labelled" ? "text-accent" : "text-muted"} />
              <span className="col-span-2 truncate font-medium">{label}</span>
              <span
                id={`about-${id}`}
                aria-hidden
                className="col-span-2 col-start-2 flex justify-between gap-2"
              >
                <span className="truncate text-muted text-sm">
                  {moment(ts)}
                  {author && ` · ${nameOf(author)}`}
                </span>
                {stat.files > 0 && <DiffStat stat={{ ...stat, files: undefined }} />}
              </span>
            </button>
          </div>
        );
      }}
    />
  );
}
