import { expect, test } from "vitest";
import type { Gap } from "@/api/generated";
import { covers, marksOf, reasonOf } from "./marks";

const gaps: Gap[] = [
  { kind: "criterion", text: "Not shown." },
  {
    kind: "untested",
    text: "b.py:9: No.",
    path: "b.py",
    line: 9,
    lines: [
      [9, 10],
      [14, 14],
    ],
  },
  { kind: "untested", text: "b.py:2: Nor.", path: "b.py", line: 2, lines: [[2, 2]] },
  { kind: "automation", text: "ci.yml: Deleted.", path: "ci.yml" },
];

test("marks are the gaps with lines, in the order of reading", () => {
  const marks = marksOf({ gaps, status: "completed" });
  expect(marks.map(reasonOf)).toEqual(["Nor.", "No."]);
  expect([9, 10, 11, 14].map((line) => marks.some((mark) => covers(mark, line)))).toEqual([
    true,
    true,
    false,
    true,
  ]);
});

test("a run that has gone on has none", () => {
  expect(marksOf({ gaps, status: "running" })).toEqual([]);
});
