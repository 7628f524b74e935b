/** The places that reading a task goes through, and the lines that each shows. */

import type { Diff, Gap } from "@/api/generated";

export interface Stop {
  path: string;
  /** Why it is marked. */
  text?: string;
  /** Runs of lines, each as its first and its last. With none, it is the file's whole change. */
  lines: [number, number][];
}

/** Those that the proof marks; where it marks none, each changed file. */
export function stopsOf(gaps: Gap[], diff: Diff): Stop[] {
  const marked = gaps.flatMap(({ path, text, lines }) =>
    path && lines?.length ? [{ path, text, lines }] : [],
  );
  if (marked.length > 0) return marked;
  const shown = diff.files.filter(({ binary, tooLarge }) => !binary && !tooLarge);
  return shown.map(({ path }) => ({ path, lines: [] }));
}

export interface PatchLine {
  key: number;
  sign: string;
  text: string;
  /** In the new file. A line that was removed, or that opens a hunk, has none. */
  number?: number;
}

export function linesOf(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let next: number | undefined;
  for (const [key, line] of patch.split("\n").entries()) {
    const [hunk, sign] = [/^@@ -\S+ \+(\d+)/.exec(line), line.charAt(0)];
    if (hunk) {
      if (next !== undefined) lines.push({ key, sign: "", text: "⋯" });
      next = Number(hunk[1]);
    } else if (next !== undefined && /[ +-]/.test(sign)) {
      lines.push({ key, sign, text: line.slice(1), number: sign === "-" ? undefined : next++ });
    }
  }
  return lines;
}
