/** The trial of `setup` and the checks in a fresh checkout, which comes before the first turn. */

import {
  CircleCheck,
  FlaskConical,
  type LucideIcon,
  RotateCw,
  TriangleAlert,
  Wrench,
} from "lucide-react";
import { call } from "@/api/call";
import type { Action, BacklogSummary, TrialOutcome, TrialReport } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Markdown } from "@/components/Markdown";
import { Prose } from "@/components/Prose";
import type { Tone } from "@/components/tone";
import { ActionControl } from "@/features/actions/ActionControl";
import { startBacklogOrAsk } from "./backlog";

const looks: Record<
  Exclude<TrialOutcome, "passed">,
  { tone: Tone; icon: LucideIcon; title: string }
> = {
  fails_already: { tone: "neutral", icon: TriangleAlert, title: "The checks fail already" },
  broken: { tone: "warn", icon: Wrench, title: "Tasks cannot work in a fresh checkout" },
};

function Output({ text, open }: { text: string | null; open?: boolean }) {
  if (!text) return null;
  return (
    <details open={open}>
      <summary className="w-fit cursor-pointer text-muted">What it printed</summary>
      <div className="mt-1 max-h-[30vh] overflow-y-auto">
        <Markdown compact text={text} />
      </div>
    </details>
  );
}

function FixButton({ fix, primary, after }: { fix: Action; primary: boolean; after(): unknown }) {
  const apply = useTask(
    async () => {
      if (fix.kind === "allow") await call("allowTrialNeeds", fix.needs);
      if (fix.kind === "add_to_setting") {
        await call("applyTrialFix", { key: fix.key, values: fix.values });
      }
      await after();
    },
    { refreshes: ["backlog", "status", "config"] },
  );
  if (fix.kind !== "add_to_setting" && fix.kind !== "allow") return <ActionControl action={fix} />;
  return (
    <Button
      variant={primary ? "primary" : "secondary"}
      busy={apply.isPending}
      onClick={() => apply.mutate()}
    >
      {fix.label}
    </Button>
  );
}

interface FindingProps {
  report: TrialReport;
  /** Tries again, or with `anyway` goes on without a trial. */
  goOn(anyway: boolean): unknown;
  anyway: string;
}

/** What a trial found. One that is broken has its fixes, and the way to go on without. */
export function TrialFinding({ report, goOn, anyway }: FindingProps) {
  const again = useTask(async (skip: boolean) => goOn(skip), { refreshes: ["backlog", "status"] });
  const { outcome, message, output, fixes } = report;
  if (outcome === "passed") {
    return (
      <Callout role="status" tone="good" icon={CircleCheck} title={<Prose>{message}</Prose>} />
    );
  }
  const broken = outcome === "broken";
  return (
    <Callout role={broken ? "alert" : "status"} {...looks[outcome]}>
      <p>
        <Prose>{message}</Prose>
      </p>
      <Output text={output} open={broken && fixes.length === 0} />
      <div className="flex flex-wrap gap-2 pt-1 empty:hidden max-sm:*:grow">
        {fixes.map((fix, n) => (
          <FixButton key={fix.label} fix={fix} primary={n === 0} after={() => goOn(false)} />
        ))}
        {broken && (
          <>
            <Button
              icon={RotateCw}
              variant={fixes.length === 0 ? "primary" : "secondary"}
              onClick={() => again.mutate(false)}
            >
              Try again
            </Button>
            <Button variant="ghost" onClick={() => again.mutate(true)}>
              {anyway}
            </Button>
          </>
        )}
      </div>
    </Callout>
  );
}

const startAgain = (anyway: boolean) => startBacklogOrAsk({ anyway, keepTime: true });

export function BacklogTrial({ backlog: { trial, counts } }: { backlog: BacklogSummary }) {
  const again = useTask(startAgain, { refreshes: ["backlog", "status"] });
  if (!trial) return null;
  const { running, activity, retryAt, report } = trial;
  if (running) {
    const actions = (
      <>
        {retryAt && (
          <Button icon={RotateCw} onClick={() => again.mutate(false)}>
            Try now
          </Button>
        )}
        <Button variant="ghost" onClick={() => again.mutate(true)}>
          Skip
        </Button>
      </>
    );
    return (
      <Callout
        role="status"
        tone={report ? "warn" : "accent"}
        icon={FlaskConical}
        title="Trying the checks in a fresh checkout, before any model is called"
        actions={actions}
      >
        <p>
          <Prose>{activity ?? "Making a fresh checkout"}</Prose>…
        </p>
        <Output text={report?.output ?? null} />
      </Callout>
    );
  }
  // Once a task is at work, its own baseline tells the same.
  const begun = counts.running + counts.completed + counts.needsYou > 0;
  if (!report || (report.outcome !== "broken" && report.fixes.length === 0 && begun)) return null;
  return <TrialFinding report={report} goOn={startAgain} anyway="Start anyway" />;
}
