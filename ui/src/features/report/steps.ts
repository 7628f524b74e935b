import type { ProofSettings, StepName } from "@/api/generated";

export const stepNames: Record<StepName, string> = {
  baseline: "Baseline",
  checks: "Checks",
  clean_checkout: "Clean checkout",
  original_tests: "Original tests",
  new_tests: "New tests",
  audit: "Audit",
};

/** The keys under `proof` that turn a step off, with that step's name. */
export const stepSwitches: [Exclude<keyof ProofSettings, "tests">, string][] = [
  ["baseline", stepNames.baseline],
  ["cleanCheckout", stepNames.clean_checkout],
  ["originalTests", stepNames.original_tests],
  ["newTests", stepNames.new_tests],
];
