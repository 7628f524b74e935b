import { useRun } from "@/features/project/run";
import { draftStore } from "@/lib/drafts";
import { useStore } from "@/lib/store";

/** A line of a diff. */
export interface Place {
  path: string;
  line: number;
  /** It was removed, so `line` counts in the file as it was. */
  removed: boolean;
  code: string;
  /** The lines before and after it, by which it is told from others with the same code. */
  around?: string[];
  /** The turn whose diff it is a line of, unless that is the whole run's. */
  turn?: string;
}

export interface LineComment extends Place {
  text: string;
}

const QUOTED_CHARS = 200;

/** The comments not yet sent. They are of one run, and a new run has none. */
export function useComments() {
  const store = draftStore<LineComment[]>(`review ${useRun()?.startedAt}`, []);
  return {
    comments: useStore(store),
    set: (place: Place, text: string) => store.set(withComment(store.get(), place, text)),
    remove: (gone: LineComment[]) => store.set(store.get().filter((one) => !gone.includes(one))),
  };
}

export function samePlace(a: Place, b: Place): boolean {
  return (["path", "line", "removed", "code", "turn"] as const).every((key) => a[key] === b[key]);
}

/**
 * Which of a file's `lines` a place has become, now that a turn may have moved it; else -1.
 * The same code among other lines is another place, unless the place had no neighbours to go by.
 */
export function locate(place: Place, lines: Place[]): number {
  const known = (place.around ?? []).filter((code) => code.trim() !== "");
  const shared = ({ around = [] }: Place) => known.filter((code) => around.includes(code)).length;
  const away = ({ line }: Place) => Math.abs(line - place.line);
  const [best] = lines
    .filter((one) => one.removed === place.removed && one.code === place.code)
    .filter((one) => shared(one) * 2 >= known.length)
    .sort((a, b) => shared(b) - shared(a) || away(a) - away(b));
  return best ? lines.indexOf(best) : -1;
}

/** `comments` with this text at the place. Empty text removes what was there. */
export function withComment(comments: LineComment[], place: Place, text: string): LineComment[] {
  const others = comments.filter((comment) => !samePlace(comment, place));
  return text.trim() ? [...others, { ...place, text: text.trim() }] : others;
}

export function inFileOrder(comments: LineComment[]): LineComment[] {
  return comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}

/** All the comments as one message. */
export function reviewMessage(comments: LineComment[]): string {
  const parts = inFileOrder(comments).map(({ path, line, removed, turn, code, text }) => {
    const notes = [removed && "removed line", turn && "numbered as in one turn's diff"].filter(
      Boolean,
    );
    const where = `\`${path}:${line}\`${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
    // Indented, it is a code block whatever backticks it holds.
    return `${where}\n\n    ${code.trim().slice(0, QUOTED_CHARS)}\n\n${text}`;
  });
  return ["Review comments on the changes:", ...parts].join("\n\n");
}
