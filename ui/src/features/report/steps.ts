import type { ProofSettings, StepName } from "@/api/generated";

export const stepNames: Record<StepName, string> = {
  baseline: "Baseline",
  checks: "Checks",
  clean_checkout: "Clean checkout",
  tests: "Each test",
  original_tests: "Original tests",
  new_tests: "New tests",
  mutation: "Changed lines",
  audit: "Audit",
  criteria: "Criteria",
};

/** The keys under `proof` that turn a step off, with that step's name. */
export const stepSwitches: [
  keyof ProofSettings & ("baseline" | "cleanCheckout" | `${string}Tests`),
  string,
][] = [
  ["baseline", stepNames.baseline],
  ["cleanCheckout", stepNames.clean_checkout],
  ["originalTests", stepNames.original_tests],
  ["newTests", stepNames.new_tests],
];
