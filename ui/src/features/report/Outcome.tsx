import clsx from "clsx";
import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import type { Claim, Report, RunStatus } from "@/api/generated";
import { Button } from "@/components/Button";
import { Markdown } from "@/components/Markdown";
import { Prose } from "@/components/Prose";
import { statusStyles } from "@/components/StatusBadge";
import { toneText, toneTint } from "@/components/tone";
import { StopActions } from "@/features/actions/StopActions";
import { Landed } from "@/features/changes/Land";
import { PullRequestButton } from "@/features/forge/OpenPullRequest";
import { isActive } from "@/features/project/run";
import { useNames } from "@/features/project/useNames";
import { showTab } from "@/features/project/view";
import { billed, duration, moment } from "@/lib/format";
import { Doubts } from "./Doubts";
import { ProofBadge } from "./ProofBadge";

function Figures({ report: { seconds, turns, spend, changes } }: { report: Report }) {
  const figures = {
    Runtime: duration(seconds.working + seconds.checking),
    Turns: turns,
    "Files changed": changes && !changes.unavailable ? changes.stat.files : "Unknown",
    Billed: billed(spend),
  };
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line sm:grid-cols-4">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label} className="bg-raised px-4 py-2.5">
          <dt className="text-muted text-sm">{label}</dt>
          <dd className="font-semibold text-lg tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The team's own account, which is where it says what it left undone. */
function Summary({ claim }: { claim?: Claim | null }) {
  const nameOf = useNames();
  if (!claim) return null;
  return (
    <section aria-label="The team's summary" className="border-edge border-l-2 pl-4">
      <h3 className="text-muted text-sm">{nameOf(claim.from)}'s summary</h3>
      <Markdown text={claim.summary} />
    </section>
  );
}

/** A stop's own message goes on to advise a terminal, so its cause is shown in its place. */
function headlineOf({ headline, reason }: Report, run: RunStatus): string {
  return headline === reason?.message ? (run.cause ?? reason.cause) : headline;
}

interface Props {
  report: Report;
  run: RunStatus;
  /** What was proved, which comes before the team's own account. */
  children: ReactNode;
}

/** Why the run ended, and what to do next. */
export function Outcome({ report, run, children }: Props) {
  const { status, startedAt, reason, changes } = report;
  const { icon: Icon, ...usual } = statusStyles[status];
  const doubtful = status === "completed" && (report.doubts.length > 0 || !report.verified);
  const tone = doubtful ? "warn" : usual.tone;
  return (
    <section aria-label="Outcome" className="space-y-5">
      <div className="flex gap-3.5 max-sm:flex-col">
        <span
          className={clsx(
            "grid size-10 shrink-0 place-items-center rounded-xl border max-sm:hidden",
            toneTint[tone],
            toneText[tone],
          )}
        >
          <Icon className="size-5" />
        </span>
        <div className="min-w-0 grow">
          <h2 className="font-semibold text-lg tracking-tight wrap-anywhere">
            <Prose>{headlineOf(report, run)}</Prose>
          </h2>
          <p className="mt-1 flex flex-wrap items-center gap-2 text-muted">
            {!isActive(run) && <ProofBadge badge={report.badge} />}
            {startedAt &&
              (reason
                ? [...new Set([moment(startedAt), moment(reason.ts)])].join(" to ")
                : `Since ${moment(startedAt)}`)}
          </p>
          <div className="mt-3.5 empty:hidden">
            <Doubts doubts={report.doubts} />
          </div>
          <div className="mt-3.5 flex flex-wrap gap-2 empty:hidden">
            <StopActions run={run} except="open_report" />
            <PullRequestButton />
            {Boolean(changes?.stat.files) && (
              <Button icon={FileDiff} onClick={() => showTab("Changes")}>
                Review the changes
              </Button>
            )}
            <Landed changes={changes} />
          </div>
        </div>
      </div>
      {children}
      <Summary claim={report.evidence?.claim} />
      <Figures report={report} />
    </section>
  );
}
