import type { TestReport } from "@/api/generated";
import { Verbatim } from "@/components/Layout";

/** The counts, which open to the tests that were added or fail. */
export function Tests({ tests }: { tests: TestReport }) {
  const { passed, failed, skipped, added, failing, failWithoutChange } = tests;
  const counts = Object.entries({ passed, failed, skipped, added: added.length })
    .filter(([name, count]) => count > 0 || name === "passed")
    .map(([name, count]) => `${count.toLocaleString("en-US")} ${name}`);
  const lines = [
    ...failing.map((id) => `fails  ${id}`),
    ...added.map(
      (id) => `added  ${id}${failWithoutChange.includes(id) ? "  (fails without the change)" : ""}`,
    ),
  ];
  const summary = `Tests: ${counts.join(", ")}`;
  if (lines.length === 0) return <p className="text-soft">{summary}</p>;
  return (
    <details className="space-y-2">
      <summary className="cursor-pointer text-soft">{summary}</summary>
      <Verbatim label="Tests that were added or fail">{lines.join("\n")}</Verbatim>
    </details>
  );
}
