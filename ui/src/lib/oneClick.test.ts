import { expect, test } from "vitest";
import { isSecondHalf } from "./oneClick";

const first = { detail: 1, timeStamp: 0, clientX: 100, clientY: 100 };

test.each([
  ["a slow double click", { detail: 2, timeStamp: 450 }, true],
  ["a double tap that the phone does not count", { timeStamp: 150, clientX: 108 }, true],
  ["a later click in the same place", { timeStamp: 600 }, false],
  ["a quick tap on the next button", { detail: 2, timeStamp: 150, clientX: 160 }, false],
  ["a key", { detail: 0, timeStamp: 10 }, false],
])("%s", (_, click, dropped) => {
  expect(isSecondHalf({ ...first, ...click }, first)).toBe(dropped);
});
