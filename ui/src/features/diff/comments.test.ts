import { expect, test } from "vitest";
import { type LineComment, locate, type Place, reviewMessage, withComment } from "./comments";

test("comments become one message in file order, each at its line", () => {
  const late = { path: "src/b.rs", line: 3, removed: true, code: "  ```" };
  const early = { path: "src/a.rs", line: 12, removed: false, code: "let x = 1;" };
  let comments: LineComment[] = [];
  const setComment = (place: Place, text: string) => {
    comments = withComment(comments, place, text);
  };
  setComment(late, "Keep this.");
  setComment(early, "first try");
  setComment(early, " Name it. ");
  setComment({ ...early, line: 13 }, "withdrawn");
  setComment({ ...early, line: 13 }, "");
  expect(reviewMessage(comments).split("\n\n")).toEqual([
    "Review comments on the changes:",
    "`src/a.rs:12`",
    "    let x = 1;",
    "Name it.",
    "`src/b.rs:3` (removed line)",
    "    ```",
    "Keep this.",
  ]);
});

test("a comment follows its line to the nearest place with the same code", () => {
  const at = (line: number, code: string) => ({ path: "a.txt", line, removed: false, code });
  const lines = ["}", "new", "old", "}"].map((code, n) => at(n + 1, code));
  const found = [at(2, "old"), at(3, "}"), at(2, "gone")].map((place) => locate(place, lines));
  expect(found).toEqual([2, 3, -1]);
});

test("a comment does not move to the same line of another function", () => {
  const at = (line: number, ...around: string[]) => ({
    path: "a.py",
    line,
    removed: false,
    code: "return None",
    around,
  });
  const commented = at(2, "def load():", "x = read()", "def save():");
  const other = at(2, "def close():", "flush()", "def load():");
  expect(locate(commented, [other, at(9, "def load():", "x = read()", "def save():")])).toBe(1);
  expect(locate(commented, [other])).toBe(-1);
});
