import { expect, test } from "vitest";
import { rank } from "./rank";

test("a workspace's exact name comes before every loose match", () => {
  const commands = [
    { label: "Start with a stop time…" },
    { label: "site-two", detail: "/home/site-two" },
    { label: "site", detail: "/home/a/long/way/down/site" },
    { label: "Goal" },
  ];
  expect(rank(commands, "Site ").map(({ label }) => label)).toEqual([
    "site",
    "site-two",
    "Start with a stop time…",
  ]);
});
