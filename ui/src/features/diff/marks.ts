import type { Gap, LinesToRead, Report } from "@/api/generated";

/** A gap that names lines of the diff. */
export type Mark = Gap & { path: string; line: number; lines: [number, number][] };

/** In the order of reading. A run that has gone on since may have moved the lines. */
export function marksOf({ gaps, status }: Pick<Report, "gaps" | "status">): Mark[] {
  if (status !== "completed") return [];
  const marks = gaps.filter((gap): gap is Mark => Boolean(gap.path && gap.lines?.length));
  return marks.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}

export function covers({ lines }: Mark, line: number): boolean {
  return lines.some(([first, last]) => first <= line && line <= last);
}

/** Without the place, where that is shown beside it. */
export function reasonOf({ text, path, line }: Mark): string {
  return text.replace(`${path}:${line}: `, "");
}

export function toReadTitle({ lines, of }: LinesToRead): string {
  if (lines === 0) return `No line to read, of ${of} changed`;
  return lines === 1 ? `Read this 1 line of ${of}` : `Read these ${lines} lines of ${of}`;
}
