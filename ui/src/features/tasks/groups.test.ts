import { expect, test } from "vitest";
import { landable, moved, putBack, stepTarget } from "./groups";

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

test("putting a task back into a plan keeps what was edited since", () => {
  const before = [
    { id: "a", text: "A" },
    { id: "b", text: "B", after: ["a"] },
    { id: "c", text: "C", after: ["a", "b"] },
  ];
  const now = [
    { id: "a", text: "Renamed" },
    { id: "c", text: "C", after: ["a"] },
  ];
  expect(putBack(before[1], before, now)).toEqual([now[0], before[1], before[2]]);
});

test("a task is not offered for landing without those that it comes after", () => {
  const [a, b, c, d] = [
    { id: "a", status: "completed", after: [] },
    { id: "b", status: "completed", after: ["a"] },
    { id: "c", status: "completed", after: ["b"] },
    { id: "d", status: "completed", after: ["archived"] },
  ];
  expect(landable([b, c, d], [a, b, c, d])).toEqual([d]);
  expect(landable([a, b, c], [a, b, c, d])).toEqual([a, b, c]);
});
