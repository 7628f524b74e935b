import { expect, test } from "vitest";
import { matching, namedIssue } from "./issues";

const issue = (number: number, title: string, ...labels: string[]) => {
  return { number, title, labels, url: `https://forge.test/o/r/issues/${number}`, task: null };
};
const issues = [issue(1, "Totals are wrong", "bug"), issue(12, "Export totals", "feature")];
const found = (search: string) => matching(issues, search).map(({ number }) => number);

test("words are looked for in titles and labels", () => {
  expect(found("")).toEqual([1, 12]);
  expect(found(" TOTALS  bug ")).toEqual([1]);
});

test("a number or a URL names exactly one issue, listed or not", () => {
  expect(found("#1")).toEqual([1]);
  expect(found("https://forge.test/o/r/issues/12")).toEqual([12]);
  expect([found("7"), namedIssue("#7"), namedIssue("7 bugs")]).toEqual([[], "7", undefined]);
});
