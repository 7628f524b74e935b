import { expect, test } from "vitest";
import type { Action } from "@/api/generated";
import { stopActions } from "./placement";

test("every reached ceiling is raised by one button, and Stop is left to the header", () => {
  const actions: Action[] = [
    { kind: "raise", key: "limits.maxCostUsd", value: 40, label: "Raise to $40" },
    { kind: "raise", key: "limits.maxTurns", value: 300, label: "Raise to 300 turns" },
    { kind: "land", label: "Land" },
    { kind: "stop", label: "Stop" },
  ];
  expect(stopActions({ actions }).map(({ label }) => label)).toEqual([
    "Raise to $40, 300 turns and resume",
    "Land",
  ]);
});
