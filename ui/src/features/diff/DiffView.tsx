import { FileCheck } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import type { Diff } from "@/api/generated";
import { Empty } from "@/components/States";
import { FileDiff, startsOpen } from "./FileDiff";
import { FileIndex } from "./FileIndex";
import { shownFiles } from "./files";
import type { Reviewed } from "./Patch";

const ends = { Footer: () => <div className="h-4" /> };

interface Props {
  diff: Diff;
  /** With an index of the files, and comments on lines. */
  review?: Reviewed;
}

/** The files of a diff. A file's lines are read when it scrolls into view. */
export function DiffView({ diff, review }: Props) {
  const list = useRef<VirtuosoHandle>(null);
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const files = useMemo(() => shownFiles(diff), [diff]);
  const currentFile = files.findIndex((file) => file.path === review?.current?.path);
  useEffect(() => {
    // The list may not have drawn that file. If it has, the mark scrolls itself into view.
    if (currentFile >= 0 && !document.querySelector(".diff [aria-current=true]"))
      list.current?.scrollToIndex(currentFile);
  }, [currentFile]);
  if (files.length === 0) return <Empty icon={FileCheck} title="No files changed" />;
  return (
    <div className="flex min-h-0 grow">
      {review && <FileIndex files={files} onPick={(index) => list.current?.scrollToIndex(index)} />}
      <Virtuoso
        ref={list}
        role="group"
        aria-label="Diff"
        className="min-w-0 grow -outline-offset-2"
        data={files}
        initialTopMostItemIndex={Math.max(currentFile, 0)}
        defaultItemHeight={240}
        components={ends}
        increaseViewportBy={600}
        computeItemKey={(_, file) => file.path}
        itemContent={(_, file) => {
          const open =
            opened.get(file.path) ?? (startsOpen(file) || file.path === review?.current?.path);
          const toggle = () => setOpened(new Map(opened).set(file.path, !open));
          return <FileDiff diff={diff} file={file} review={review} open={open} onToggle={toggle} />;
        }}
      />
    </div>
  );
}
