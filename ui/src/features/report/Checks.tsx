import type { CheckResult } from "@/api/generated";
import { Verbatim } from "@/components/Layout";
import { duration } from "@/lib/format";
import { LogButton } from "./CheckLog";

/** One command and how it ended. A failure comes with the lines that report it. */
export function Check({
  check: { command, exitCode, output, seconds, log },
}: {
  check: CheckResult;
}) {
  const passed = exitCode === 0;
  const failure = exitCode === null ? "Did not finish" : `Failed with exit code ${exitCode}`;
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
      {shown && <Verbatim label={`Output of ${command}`}>{shown}</Verbatim>}
    </div>
  );
}
