import clsx from "clsx";
import { ChevronRight, Eye, Flag, FlaskConical } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Diff } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { DiffStat } from "@/components/DiffStat";
import { capitalised, plural } from "@/lib/format";
import { modeChange, type ShownFile } from "./files";
import { Patch, type Reviewed } from "./Patch";

/** A file with more changed lines than this starts folded. */
const UNFOLDED_LINES = 500;
/** Drawing more lines than this at once would freeze the window. */
const DRAWN_LINES = 600;
const LINE_PIXELS = 20;

export function startsOpen(file: ShownFile): boolean {
  return file.insertions + file.deletions <= UNFOLDED_LINES;
}

function Note({ children }: { children: ReactNode }) {
  return <p className="bg-sunken px-4 py-3 text-muted wrap-anywhere">{children}</p>;
}

interface LinesProps {
  diff: Diff;
  file: ShownFile;
  review?: Reviewed;
}

function Lines({ diff: { from, to }, file, review }: LinesProps) {
  const { path, oldPath } = file;
  const { data, error } = useRead("patch", { from, to, path, oldPath }, { keep: true });
  const [drawn, setDrawn] = useState(DRAWN_LINES);
  if (error) return <ErrorNote error={error} />;
  if (!data) {
    // Room for the lines to come keeps the list from asking for every file's at once.
    const height = Math.min(file.insertions + file.deletions + 6, UNFOLDED_LINES) * LINE_PIXELS;
    return <div role="status" aria-label="Loading" style={{ height }} />;
  }
  const lines = data.text.split("\n");
  const shown = review?.current?.path === path ? lines.length : drawn;
  const left = lines.length - shown;
  return (
    <>
      <Patch path={file.path} patch={lines.slice(0, shown).join("\n")} review={review} />
      {left > 0 && (
        <Note>
          <Button onClick={() => setDrawn(drawn + DRAWN_LINES)}>
            Show {plural(Math.min(left, DRAWN_LINES), "more line")}
          </Button>
        </Note>
      )}
      {left <= 0 && data.truncated && (
        <Note>This diff is too long to show whole, so it ends here.</Note>
      )}
    </>
  );
}

function Body(props: LinesProps) {
  const { tooLarge, binary, insertions, deletions, oldPath, modes } = props.file;
  const facts = [oldPath && `Renamed from ${oldPath}.`, modes && modeChange(modes)]
    .filter(Boolean)
    .join(" ");
  if (tooLarge) return <Note>This file is over 10 MiB, so there are no lines to compare.</Note>;
  if (binary) return <Note>This is a binary file, so there are no lines to compare. {facts}</Note>;
  if (insertions + deletions === 0) return <Note>{facts || "The file is empty."}</Note>;
  return (
    <>
      {facts && <Note>{facts}</Note>}
      <Lines {...props} />
    </>
  );
}

export function FileDiff({
  open,
  onToggle,
  ...props
}: LinesProps & { open: boolean; onToggle(): void }) {
  const { file } = props;
  return (
    <section aria-label={file.path} className="px-2 pt-3 sm:px-4">
      <div className="overflow-clip rounded-lg border">
        <button
          type="button"
          aria-expanded={open}
          onClick={onToggle}
          className={clsx(
            "sticky top-0 z-20 flex h-9 w-full items-center gap-2 bg-raised pr-3 pl-2.5 text-left -outline-offset-2 hover:bg-hover",
            open && "border-b",
          )}
        >
          <ChevronRight className={clsx("size-3.5 text-muted", open && "rotate-90")} />
          <span className="truncate font-medium font-mono text-sm">{file.path}</span>
          {file.isTest && <Badge icon={FlaskConical}>Test</Badge>}
          {props.review?.marks.some((mark) => mark.path === file.path) && (
            <Badge tone="warn" icon={Eye}>
              To read
            </Badge>
          )}
          {file.oldPath && <Badge tone="accent">Renamed</Badge>}
          {file.status === "added" && <Badge tone="good">New</Badge>}
          {file.status === "deleted" && <Badge tone="bad">Deleted</Badge>}
          <span className="grow" />
          {!file.binary && !file.tooLarge && <DiffStat stat={file} />}
        </button>
        {file.flag && (
          <p className="flex gap-2 bg-warn-tint px-3 py-1.5 text-warn">
            <Flag className="mt-0.5" />
            Should this land? {capitalised(file.flag)}.
          </p>
        )}
        {open && <Body {...props} />}
      </div>
    </section>
  );
}
