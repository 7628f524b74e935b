import clsx from "clsx";
import { CircleCheck, CircleDashed, CircleSlash, CircleX } from "lucide-react";
import type { StepResult } from "@/api/generated";
import { type Tone, toneText } from "./tone";

export const results = {
  passed: { label: "Passed", tone: "good", icon: CircleCheck },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  skipped: { label: "Skipped", tone: "neutral", icon: CircleDashed },
  unavailable: { label: "Could not run", tone: "warn", icon: CircleSlash },
} as const;

/** How a step went, at the start of its row. */
export function ResultIcon({ result, tone }: { result: StepResult; tone?: Tone }) {
  const { label, icon: Icon, ...usual } = results[result];
  return (
    <Icon role="img" aria-label={label} className={clsx("mt-0.5", toneText[tone ?? usual.tone])} />
  );
}
