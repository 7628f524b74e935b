import { expect, test } from "vitest";
import { limit, lines } from "./parse";

test("only an empty field lifts a limit, and a typo never changes one", () => {
  const typed = [" ", "0", "2.5", "200,000,000", "2,5", "forty", "1e999"];
  expect(typed.map(limit)).toEqual([null, 0, 2.5, 200_000_000, "2,5", "forty", "1e999"]);
});

test("blank lines are no commands", () => {
  expect(lines(" npm test \r\n\nnpm run lint\n")).toEqual(["npm test", "npm run lint"]);
});

test("a unit is left for the api, which knows whether it fits the key", () => {
  expect(["$5", " 90 min "].map(limit)).toEqual(["$5", "90 min"]);
});
