import { createStore } from "@/lib/store";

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

/** The comments not yet sent. They outlast a change of tab, and of the diff shown. */
export const review = createStore<LineComment[]>([]);

export function samePlace(a: Place, b: Place): boolean {
  return a.path === b.path && a.line === b.line && a.removed === b.removed && a.code === b.code;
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
