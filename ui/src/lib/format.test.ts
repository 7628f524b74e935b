import { expect, test } from "vitest";
import {
  age,
  axisLabels,
  baseName,
  billed,
  dollars,
  duration,
  moment,
  plural,
  roundDollars,
} from "./format";

test.each([
  [-3, "0s"],
  [59.4, "59s"],
  [59.6, "1m"],
  [125, "2m 5s"],
  [3600, "1h"],
  [7530, "2h 5m"],
])("%d seconds read as %s", (seconds, text) => {
  expect(duration(seconds)).toBe(text);
});

test("spend that was billed never reads as nothing", () => {
  expect([0, 0.001, 1234.5].map(dollars)).toEqual(["$0.00", "<$0.01", "$1,234.50"]);
});

test("unknown cost is never shown as zero", () => {
  const spend = { costUsd: 0, coveredUsd: 0, inputTokens: 0, outputTokens: 0, unpricedTurns: 2 };
  expect([spend, { ...spend, costUsd: 3 }].map(billed)).toEqual(["Cost unknown", "$3.00+"]);
  expect(billed({ ...spend, costUsd: 3, assumedUsd: 1.5 })).toBe("$3.00 + $1.50 assumed");
});

test("a ceiling shows cents only when it has them", () => {
  expect([40, 2.5].map(roundDollars)).toEqual(["$40", "$2.50"]);
});

test("age is in the largest whole unit, and a clock that is ahead reads as now", () => {
  const now = Date.parse("2030-01-10T12:00:00Z");
  const times = ["2030-01-10T12:05:00Z", "2030-01-10T11:01:00Z", "2030-01-08T11:00:00Z"];
  expect(times.map((ts) => age(ts, now))).toEqual(["just now", "59m ago", "2d ago"]);
});

test("a moment names its day unless it is today", () => {
  const ts = new Date(2030, 0, 17, 9).toISOString();
  expect(moment(ts, new Date(2030, 0, 17, 23).getTime())).not.toContain("17");
  expect(moment(ts, new Date(2030, 0, 18, 1).getTime())).toContain("17");
});

test("a folder's name comes from a path of either kind", () => {
  expect(["/a/b/", "C:\\a\\b"].map(baseName)).toEqual(["b", "b"]);
});

test("one is singular", () => {
  expect([1, 1200].map((n) => plural(n, "file"))).toEqual(["1 file", "1,200 files"]);
});

test.each([300, 4000, 59_000, 239_000, 240_000, 36_000_000])(
  "an axis of %d ms repeats no time",
  (length) => {
    const labels = axisLabels(Date.parse("2030-01-10T12:00:00.700Z"), length);
    expect([...new Set(labels)]).toEqual(labels);
  },
);
