import { useChangeable } from "@/features/project/run";
import "./diff.css";
import { type ReactNode, useMemo, useRef, useState } from "react";
import {
  type ChangeData,
  Decoration,
  Diff,
  type GutterOptions,
  getChangeKey,
  Hunk,
  parseDiff,
} from "react-diff-view";
import { moveFocusWithArrows } from "@/lib/keys";
import { CommentEditor, SavedComment } from "./CommentBox";
import { locate, type Place, samePlace, useComments } from "./comments";
import { highlight } from "./highlight";
import { MarkNote } from "./MarkNote";
import { covers, type Mark } from "./marks";

/** Only the hunks are parsed, so no file name, however odd, can confuse the parser. */
function parseHunks(patch: string) {
  const start = patch.search(/^@@ /m);
  if (start < 0) return [];
  return parseDiff(`diff --git a/f b/f\n--- a/f\n+++ b/f\n${patch.slice(start)}`)[0]?.hunks ?? [];
}

/** Comments can be made on it, as lines of this turn's diff or of the whole run's. */
export interface Reviewed {
  turn?: string;
  /** The lines that nothing holds, and the place that the reader has stepped to. */
  marks: Mark[];
  current?: Mark;
}

function placesOf(path: string, changes: ChangeData[], turn?: string): Place[] {
  return changes.map((change, at) => ({
    path,
    line: change.type === "normal" ? change.newLineNumber : change.lineNumber,
    removed: change.type === "delete",
    code: change.content,
    around: [-2, -1, 1, 2].flatMap((step) => changes[at + step]?.content ?? []),
    turn,
  }));
}

interface Props {
  path: string;
  patch: string;
  review?: Reviewed;
}

/** One file's hunks, highlighted. */
export function Patch({ path, patch, review }: Props) {
  const hunks = useMemo(() => parseHunks(patch), [patch]);
  const tokens = useMemo(() => highlight(path, hunks, patch.length), [path, hunks, patch]);
  const { comments } = useComments();
  const turn = review?.turn;
  const changeable = useChangeable();
  const [editing, setEditing] = useState<Place | null>(null);
  const opener = useRef<HTMLElement>(null);
  const closeEditor = () => {
    setEditing(null);
    opener.current?.focus();
  };

  const changes = useMemo(() => hunks.flatMap((hunk) => hunk.changes), [hunks]);
  const lines = useMemo(() => placesOf(path, changes, turn), [path, changes, turn]);
  const places = useMemo(
    () => new Map(changes.map((change, at) => [change, lines[at]])),
    [changes, lines],
  );
  const saved = review ? comments.filter((one) => one.path === path && one.turn === turn) : [];
  const widgets: Record<string, ReactNode[]> = {};
  const adrift: ReactNode[] = [];
  const put = (place: Place, node: ReactNode) => {
    const change = changes[locate(place, lines)];
    if (!change) return adrift.push(node);
    const key = getChangeKey(change);
    widgets[key] = [...(widgets[key] ?? []), node];
  };
  const marks = review?.marks.filter((mark) => mark.path === path) ?? [];
  const isUnder = (mark: Mark, change: ChangeData) =>
    change.type !== "delete" &&
    covers(mark, change.type === "normal" ? change.newLineNumber : change.lineNumber);
  marks.forEach((mark, index) => {
    const change = changes.findLast((change) => isUnder(mark, change));
    const note = <MarkNote key={`mark ${index}`} mark={mark} current={mark === review?.current} />;
    if (change) widgets[getChangeKey(change)] = [...(widgets[getChangeKey(change)] ?? []), note];
  });
  const edited = saved.find((comment) => editing && samePlace(comment, editing));
  for (const comment of saved.filter((comment) => comment !== edited)) {
    const key = JSON.stringify(comment);
    put(comment, <SavedComment key={key} comment={comment} onEdit={() => setEditing(comment)} />);
  }
  if (editing) {
    const editor = { place: editing, initial: edited?.text ?? "", onClose: closeEditor };
    put(editing, <CommentEditor key={JSON.stringify(editing)} {...editor} />);
  }

  const gutter = ({ change, side, renderDefault }: GutterOptions) => {
    const place = places.get(change);
    return (
      <>
        {renderDefault()}
        {review && changeable && place && side === "new" && (
          <button
            type="button"
            data-line
            // A file is one tab stop, and the arrows move between its lines.
            tabIndex={change === hunks[0]?.changes[0] ? 0 : -1}
            aria-label={`Comment on ${place.removed ? "removed " : ""}line ${place.line}`}
            className="diff-comment"
            onClick={(event) => {
              opener.current = event.currentTarget;
              setEditing(saved.find((one) => changes[locate(one, lines)] === change) ?? place);
            }}
          />
        )}
      </>
    );
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of its buttons
    <div onKeyDown={moveFocusWithArrows("[data-line]")}>
      <Diff
        viewType="unified"
        diffType="modify"
        hunks={hunks}
        tokens={tokens}
        widgets={widgets}
        renderGutter={gutter}
        generateLineClassName={({ changes: [change] }) =>
          change && marks.some((mark) => isUnder(mark, change)) ? "diff-marked" : ""
        }
      >
        {(shown) =>
          shown.flatMap((hunk) => [
            <Decoration key={`at ${hunk.content}`}>{hunk.content}</Decoration>,
            <Hunk key={hunk.content} hunk={hunk} />,
          ])
        }
      </Diff>
      {adrift.length > 0 && (
        <p className="border-t bg-sunken px-3 py-1.5 text-muted text-sm">
          On lines that are not shown
        </p>
      )}
      {adrift}
    </div>
  );
}
