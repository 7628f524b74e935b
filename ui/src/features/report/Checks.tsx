import type { CheckResult } from "@/api/generated";
import { Verbatim } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { duration } from "@/lib/format";
import { LogButton } from "./CheckLog";

/** A runner's results can overrule its exit code. */
export function hasPassed({ exitCode, tests }: CheckResult): boolean {
  if (tests?.problem) return false;
  const onlyKnownFail = tests?.failing.length === 0 && tests.known.length > 0;
  if (tests?.wentOn) return exitCode === 0 && onlyKnownFail;
  return exitCode === 0 || (exitCode !== null && onlyKnownFail);
}

/** One command and how it ended. A failure comes with the lines that report it. */
export function Check({ check }: { check: CheckResult }) {
  const { command, exitCode, output, seconds, log, tests } = check;
  const passed = hasPassed(check);
  const failure =
    exitCode === null
      ? "Did not finish"
      : exitCode
        ? `Failed with exit code ${exitCode}`
        : "Failed";
  // A run of an earlier release kept no log.
  const shown = (!passed || !log) && output.trimEnd();
  return (
    <div className="min-w-0 grow space-y-1.5">
      <div className="flex items-start gap-2">
        <p className="flex min-w-0 grow flex-wrap items-baseline justify-between gap-x-3">
          <code className="text-sm/5 text-soft wrap-anywhere">{command}</code>
          <span className="text-muted text-sm">
            {passed ? "Passed" : failure} · {duration(seconds)}
          </span>
        </p>
        <LogButton of={command} path={log} />
      </div>
      {tests?.problem && (
        <p className="text-bad">
          <Prose>{tests.problem}</Prose>
        </p>
      )}
      {shown && <Verbatim label={`Output of ${command}`}>{shown}</Verbatim>}
    </div>
  );
}
