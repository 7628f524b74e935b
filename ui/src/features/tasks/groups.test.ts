import { expect, test } from "vitest";
import { moved, stepTarget } from "./groups";

const queue = [..."abc"].map((id) => ({ id }));

test.each([
  ["a", 1, "bac"],
  ["b", 1, "acb"],
  ["c", -1, "acb"],
  ["b", -1, "bac"],
] as const)("%s moved by %i gives %s", (id, step, order) => {
  const before = stepTarget(queue, id, step) as string | null;
  expect(moved(queue, id, before).map((task) => task.id)).toEqual([...order]);
});

test("a task goes no further than the ends, and one that is gone moves nothing", () => {
  expect([stepTarget(queue, "a", -1), stepTarget(queue, "c", 1)]).toEqual([undefined, undefined]);
  expect(moved(queue, "x", "a")).toBe(queue);
  expect(moved(queue, "b", "b")).toBe(queue);
});
