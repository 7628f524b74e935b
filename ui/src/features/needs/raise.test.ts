import { expect, test } from "vitest";
import type { Limits } from "@/api/generated";
import { raises } from "./raise";

function offered(costUsd: number, limits: Partial<Limits>) {
  const spend = { costUsd, coveredUsd: 0, inputTokens: 0, outputTokens: 0, unpricedTurns: 0 };
  const run = { limits: limits as Limits, spend, turns: 200, runtimeSeconds: 36_000 };
  return raises(run).map(({ text }) => text);
}

test("a reached ceiling is raised to a round figure above what was used", () => {
  expect(offered(25.4, { maxCostUsd: 25 })).toEqual(["$40"]);
  expect(offered(90, { maxCostUsd: 25 })).toEqual(["$150"]);
  expect(offered(0, { maxCostUsd: 0 })).toEqual(["$1"]);
});

test("every reached ceiling is raised at once, and no other", () => {
  const limits = { maxCostUsd: 25, maxTokens: null, maxTurns: 200, maxRuntimeMinutes: 600 };
  expect(offered(3, limits)).toEqual(["15h", "300 turns"]);
});
