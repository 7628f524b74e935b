import clsx from "clsx";
import {
  ChevronRight,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleX,
  type LucideIcon,
} from "lucide-react";
import type { Criterion, CriterionState } from "@/api/generated";
import { Section, Verbatim } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { type Tone, toneText } from "@/components/tone";
import { Attachments } from "@/features/thread/Attachments";
import { LogButton } from "./CheckLog";

export const states: Record<CriterionState, [label: string, Tone, LucideIcon]> = {
  shown: ["Shown", "good", CircleCheck],
  kept: ["Kept", "good", CircleCheck],
  judged: ["Not shown", "warn", CircleHelp],
  unmet: ["Not met", "bad", CircleX],
  open: ["Not audited", "neutral", CircleDashed],
};

function Evidence({ criterion }: { criterion: Criterion }) {
  const { text, detail, tests, command, output, log, pictures } = criterion;
  return (
    <div className="space-y-2 px-4 pb-3 pl-11 wrap-anywhere">
      <div className="flex items-start gap-2">
        <p className="grow text-soft">
          <Prose>{detail || "No auditor has ruled on it yet."}</Prose>
        </p>
        <LogButton of={text} path={log} />
      </div>
      {tests.length > 0 && <Verbatim label="Tests">{tests.join("\n")}</Verbatim>}
      {command && (
        <Verbatim label="Command and output">{`$ ${command}\n${output ?? ""}`.trimEnd()}</Verbatim>
      )}
      <Attachments paths={pictures} />
    </div>
  );
}

/** What was asked for. Each row opens its evidence. */
export function Criteria({ criteria }: { criteria: Criterion[] }) {
  if (criteria.length === 0) return null;
  return (
    <Section title="Criteria">
      <ul className="card divide-y overflow-hidden">
        {criteria.map((criterion, index) => {
          const [label, tone, Icon] = states[criterion.state];
          return (
            <li key={index}>
              <details className="group">
                <summary className="flex cursor-pointer list-none gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-hover">
                  <Icon className={clsx("mt-0.5", toneText[tone])} />
                  <span className="min-w-0 grow wrap-anywhere">
                    <Prose>{criterion.text}</Prose>
                  </span>
                  <span className={clsx("shrink-0 text-sm/5", toneText[tone])}>{label}</span>
                  <ChevronRight className="mt-1 size-3.5 text-muted group-open:rotate-90" />
                </summary>
                <Evidence criterion={criterion} />
              </details>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
