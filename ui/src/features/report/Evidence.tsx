import clsx from "clsx";
import {
  ChevronRight,
  CircleCheck,
  CircleDashed,
  CircleX,
  GitCommitHorizontal,
  type LucideIcon,
  Play,
  ShieldCheck,
  ShieldX,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { onDesktop } from "@/api/desktop";
import type { CheckResult, Report, Verdict } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Rows, Section, Verbatim } from "@/components/Layout";
import { Markdown } from "@/components/Markdown";
import { type Tone, toneText } from "@/components/tone";
import { useNames } from "@/features/project/useNames";
import { duration } from "@/lib/format";

function Fact({
  icon: Icon,
  tone,
  children,
}: {
  icon: LucideIcon;
  tone: Tone;
  children: ReactNode;
}) {
  return (
    <div className="flex gap-3 px-4 py-2.5">
      <Icon className={clsx("mt-0.5", toneText[tone])} />
      <div className="min-w-0 grow wrap-anywhere">{children}</div>
    </div>
  );
}

function Check({ check: { command, exitCode, output, seconds } }: { check: CheckResult }) {
  const passed = exitCode === 0;
  const failure = exitCode === null ? "Did not finish" : `Failed with exit code ${exitCode}`;
  return (
    <Fact icon={passed ? CircleCheck : CircleX} tone={passed ? "good" : "bad"}>
      <details open={!passed} className="group">
        <summary className="flex cursor-default items-center gap-2 [&::-webkit-details-marker]:hidden">
          <code className="grow font-medium text-sm">{command}</code>
          <span className="shrink-0 text-muted text-sm">
            {passed ? "Passed" : failure} · {duration(seconds)}
          </span>
          <ChevronRight className="size-3.5 text-muted group-open:rotate-90" />
        </summary>
        <div className="mt-2">
          <Verbatim label={`Output of ${command}`}>
            {output.trimEnd() || "It printed nothing."}
          </Verbatim>
        </div>
      </details>
    </Fact>
  );
}

function Audit({ verdict: { auditor, provider, accept, reason } }: { verdict: Verdict }) {
  const nameOf = useNames();
  return (
    <Fact icon={accept ? ShieldCheck : ShieldX} tone={accept ? "good" : "bad"}>
      <p className="flex justify-between gap-2 font-medium">
        {nameOf(auditor)} {accept ? "accepted" : "rejected"} the work
        <span className="font-normal text-muted text-sm/5">{provider}</span>
      </p>
      <div className="mt-0.5 text-soft *:text-base">
        <Markdown text={reason} />
      </div>
    </Fact>
  );
}

/** What was proved. `canCheck`: the checks may be run now, by hand. */
export function Evidence({ report, canCheck }: { report: Report; canCheck: boolean }) {
  const { checks = [], verdicts = [] } = report.evidence ?? {};
  const commit = report.changes?.commits.at(-1);
  const check = useAction("check");
  const absent = (text: string) => (
    <Fact icon={CircleDashed} tone="neutral">
      <span className="text-muted">{text}</span>
    </Fact>
  );
  const now = (
    <Button
      variant="ghost"
      icon={Play}
      className="-mb-1"
      busy={check.isPending}
      onClick={() => check.mutate(null)}
    >
      Run the checks now
    </Button>
  );
  return (
    <Section title="Evidence" actions={onDesktop && canCheck && now}>
      <Rows>
        {checks.map((result, index) => (
          <Check key={index} check={result} />
        ))}
        {checks.length === 0 && absent("No check has run.")}
        {verdicts.map((verdict) => (
          <Audit key={verdict.auditor} verdict={verdict} />
        ))}
        {verdicts.length === 0 && absent("No auditor has given a verdict.")}
        {commit && (
          <Fact icon={GitCommitHorizontal} tone="neutral">
            <p className="flex justify-between gap-3">
              <span className="truncate">
                <span className="text-muted">Last commit:</span> {commit.subject}
              </span>
              <code className="shrink-0 text-muted text-sm/5">{commit.id.slice(0, 7)}</code>
            </p>
          </Fact>
        )}
        {report.caveats.map((caveat) => (
          <Fact key={caveat} icon={TriangleAlert} tone="warn">
            {caveat}
          </Fact>
        ))}
      </Rows>
      {check.data && (
        <>
          <h3 className="pt-1 font-medium text-soft">Just now, on the files as they are</h3>
          <Rows>
            {check.data.map((result, index) => (
              <Check key={index} check={result} />
            ))}
            {check.data.length === 0 && absent("This project has no checks. Add them in Settings.")}
          </Rows>
        </>
      )}
    </Section>
  );
}
