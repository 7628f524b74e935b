import { createKeptStore } from "@/lib/kept";

/** A line of a diff. */
export interface Place {
  path: string;
  line: number;
  /** It was removed, so `line` counts in the file as it was. */
  removed: boolean;
  code: string;
}

export interface LineComment extends Place {
  text: string;
}

const QUOTED_CHARS = 200;

/** The comments not yet sent. */
export const review = createKeptStore<LineComment[]>("review", []);

export function samePlace(a: Place, b: Place): boolean {
  return a.path === b.path && a.line === b.line && a.removed === b.removed && a.code === b.code;
}

/** Which of a file's `lines` a place has become, now that a turn may have moved it; else -1. */
export function locate(place: Place, lines: Place[]): number {
  const away = ({ line }: Place) => Math.abs(line - place.line);
  const alike = lines.filter((one) => one.removed === place.removed && one.code === place.code);
  const [nearest] = alike.sort((a, b) => away(a) - away(b));
  return nearest ? lines.indexOf(nearest) : -1;
}

/** Sets the comment at a place. Empty text removes it. */
export function setComment(place: Place, text: string) {
  const others = review.get().filter((comment) => !samePlace(comment, place));
  review.set(text.trim() ? [...others, { ...place, text: text.trim() }] : others);
}

/** All the comments as one message, in the order of the files. */
export function reviewMessage(comments: LineComment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, line, removed, code, text }) => {
      const where = `\`${path}:${line}\`${removed ? " (removed line)" : ""}`;
      // Indented, it is a code block whatever backticks it holds.
      return `${where}\n\n    ${code.trim().slice(0, QUOTED_CHARS)}\n\n${text}`;
    });
  return ["Review comments on the changes:", ...parts].join("\n\n");
}
