import { Box, Play, TriangleAlert } from "lucide-react";
import { onDesktop } from "@/api/desktop";
import type { ProofStep, Report, Ruling } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Row, Rows, Section } from "@/components/Layout";
import { Markdown } from "@/components/Markdown";
import { Prose } from "@/components/Prose";
import { ResultIcon } from "@/components/ResultIcon";
import { useNames } from "@/features/project/useNames";
import { LogButton } from "./CheckLog";
import { Check, hasPassed } from "./Checks";
import { stepNames } from "./steps";
import { Tests } from "./Tests";

function Audit({ verdict: { auditor, provider, accept, reason, notes } }: { verdict: Ruling }) {
  const nameOf = useNames();
  return (
    <div className="text-soft">
      <p className="text-ink">
        {nameOf(auditor)} {accept ? "accepted" : "rejected"} the work{" "}
        <span className="text-muted text-sm">on {provider}</span>
      </p>
      <Markdown compact text={reason} />
      {notes && <Markdown compact text={`Notes: ${notes}`} />}
    </div>
  );
}

function Findings({ step, report: { evidence, tests } }: { step: ProofStep; report: Report }) {
  const { name, result, detail, log, output } = step;
  if (name === "checks" && evidence?.checks.length) {
    return (
      <>
        {evidence.checks.map((check, index) => (
          <Check key={index} check={check} />
        ))}
        {tests ? (
          <Tests tests={tests} />
        ) : (
          <p className="text-muted">No check gave a result for each test, so exit codes decide.</p>
        )}
      </>
    );
  }
  if (name === "audit" && evidence?.verdicts.length) {
    return evidence.verdicts.map((verdict) => <Audit key={verdict.auditor} verdict={verdict} />);
  }
  return (
    <>
      <div className="flex items-start gap-2">
        <p className={result === "skipped" ? "grow text-muted" : "grow text-soft"}>
          <Prose>{detail}</Prose>
        </p>
        <LogButton of={stepNames[name]} path={log} />
      </div>
      {output && result === "failed" && name !== "baseline" && <Markdown compact text={output} />}
    </>
  );
}

/** Checks that fail before the work begins may be the very goal, so they are no alarm. */
const toneOf = ({ name, result }: ProofStep) =>
  name === "baseline" && result === "failed" ? "neutral" : undefined;

function Step({ step, report }: { step: ProofStep; report: Report }) {
  return (
    <li aria-label={stepNames[step.name]} className="flex gap-3 px-4 py-2.5">
      <ResultIcon result={step.result} tone={toneOf(step)} />
      <div className="flex min-w-0 grow gap-x-3 max-sm:flex-col">
        <h3 className="w-28 shrink-0 font-medium max-sm:w-auto">{stepNames[step.name]}</h3>
        <div className="min-w-0 grow space-y-2 wrap-anywhere">
          <Findings step={step} report={report} />
        </div>
      </div>
    </li>
  );
}

/** What was proved, step by step. `canCheck`: the checks may be run now, by hand. */
export function Proof({ report, canCheck }: { report: Report; canCheck: boolean }) {
  const { proof, provedCommit, caveats } = report;
  const check = useAction("check");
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
    <Section
      title="Proof"
      hint={provedCommit && `Of commit ${provedCommit.slice(0, 7)}.`}
      actions={onDesktop && canCheck && now}
    >
      <ul className="card divide-y overflow-hidden empty:hidden">
        {proof.map((step) => (
          <Step key={step.name} step={step} report={report} />
        ))}
        {report.sandbox && (
          <li className="flex gap-3 px-4 py-2.5">
            <Box className="mt-0.5 text-muted" />
            <p className="min-w-0 text-soft">{report.sandbox}</p>
          </li>
        )}
        {caveats.map((caveat) => (
          <li key={caveat} className="flex gap-3 px-4 py-2.5">
            <TriangleAlert className="mt-0.5 text-warn" />
            <p className="min-w-0 wrap-anywhere">
              <Prose>{caveat}</Prose>
            </p>
          </li>
        ))}
      </ul>
      {check.data && (
        <>
          <h3 className="pt-1 font-medium text-soft">Just now, on the files as they are</h3>
          <Rows>
            {check.data.map((result, index) => (
              <Row key={index} top>
                <ResultIcon result={hasPassed(result) ? "passed" : "failed"} />
                <Check check={result} />
              </Row>
            ))}
            {check.data.length === 0 && (
              <Row className="text-muted">This project has no checks. Add them in Settings.</Row>
            )}
          </Rows>
        </>
      )}
    </Section>
  );
}
