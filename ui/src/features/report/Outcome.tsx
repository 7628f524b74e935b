import clsx from "clsx";
import { FileDiff, ShieldCheck, ShieldOff } from "lucide-react";
import { onDesktop } from "@/api/desktop";
import type { Report, RunStatus } from "@/api/generated";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Prose } from "@/components/Prose";
import { statusLooks } from "@/components/StatusBadge";
import { toneText, toneTint } from "@/components/tone";
import { LandButton } from "@/features/changes/Land";
import { isHalted, Mend } from "@/features/needs/Mend";
import { showTab } from "@/features/project/view";
import { billed, duration, moment, withoutCommands } from "@/lib/format";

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

/** Why the run ended, and what to do next. */
export function Outcome({ report, run }: { report: Report; run: RunStatus }) {
  const { status, verified, startedAt, reason, changes } = report;
  const { tone, icon: Icon } = statusLooks[status];
  const halted = isHalted(run) && run.trusted;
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
            <Prose>{withoutCommands(report.headline)}</Prose>
          </h2>
          <p className="mt-1 flex flex-wrap items-center gap-2 text-muted">
            {status === "completed" && (
              <Badge tone={verified ? "good" : "warn"} icon={verified ? ShieldCheck : ShieldOff}>
                {verified ? "Verified" : "Unverified"}
              </Badge>
            )}
            {startedAt &&
              (reason
                ? `${moment(startedAt)} to ${moment(reason.ts)}`
                : `Since ${moment(startedAt)}`)}
          </p>
          <div className="mt-3.5 flex flex-wrap gap-2 empty:hidden">
            {halted && <Mend run={run} />}
            {onDesktop && <LandButton primary={!halted} />}
            {onDesktop && Boolean(changes?.stat.files) && (
              <Button icon={FileDiff} onClick={() => showTab("Changes")}>
                Review the changes
              </Button>
            )}
          </div>
        </div>
      </div>
      <Figures report={report} />
    </section>
  );
}
