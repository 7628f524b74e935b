import clsx from "clsx";
import { Moon, Wrench } from "lucide-react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { BacklogSummary, RunStatus, TaskCounts } from "@/api/generated";
import { Callout } from "@/components/Callout";
import { ConfirmButton } from "@/components/ConfirmButton";
import { Prose } from "@/components/Prose";
import { statusStyles } from "@/components/StatusBadge";
import { ActionControl } from "@/features/actions/ActionControl";
import { offered } from "@/features/project/run";
import { clock } from "@/lib/format";
import { BacklogControl } from "./BacklogHeader";

const bars: [count: keyof TaskCounts, colour: string][] = [
  ["completed", "bg-good-mark"],
  ["needsYou", "bg-warn-mark"],
  ["running", "bg-solid"],
  ["blocked", "bg-selected"],
  ["queued", "bg-selected"],
];

/** The whole backlog in a sentence, and the same as a bar. */
export function Overview({
  backlog: { headline, counts, integration },
}: {
  backlog: BacklogSummary;
}) {
  const shown = bars.filter(([count]) => counts[count] > 0);
  return (
    <div className="space-y-3">
      <h2 className="font-semibold text-lg tracking-tight [word-spacing:0.08em] sm:text-xl">
        {headline}
      </h2>
      {integration && <p className="text-soft">{integration.text}</p>}
      {shown.length > 1 && (
        <div aria-hidden className="flex h-1.5 gap-0.5 overflow-hidden rounded-full">
          {shown.map(([count, colour]) => (
            <span
              key={count}
              className={clsx("min-w-1.5", colour)}
              style={{ flexGrow: counts[count] }}
            />
          ))}
        </div>
      )}
    </div>
  );
}

/** What holds up every task, with the way on. */
export function HoldUp({ run, backlog }: { run: RunStatus; backlog: BacklogSummary }) {
  const { cause, status, suspendAt } = backlog;
  const [awake, raise] = [offered(backlog, "stay_awake"), offered(backlog, "raise")];
  const [setUp, doctor] = [offered(run, "set_up"), offered(backlog, "open_doctor")];
  if (suspendAt && awake) {
    const title = `The tasks are done. The computer suspends at ${clock(suspendAt)}.`;
    return (
      <Callout
        tone="accent"
        icon={Moon}
        title={title}
        actions={<BacklogControl action={awake} />}
      />
    );
  }
  if (setUp && run.trusted) {
    const title = "Tasks need a team, and this project has none yet.";
    return (
      <Callout
        tone="accent"
        icon={Wrench}
        title={title}
        actions={<ActionControl action={setUp} />}
      />
    );
  }
  // A fresh checkout that cannot work has a card of its own.
  if ((!cause && !raise) || offered(backlog, "start_anyway")) return null;
  const { tone, icon } = statusStyles[cause ? status : "paused"];
  const [fix, goWithout] = [offered(backlog, "fix_sandbox"), offered(backlog, "turn_off_sandbox")];
  if (fix && goWithout) {
    return (
      <Callout tone={tone} icon={icon} title={<Prose>{cause ?? ""}</Prose>}>
        <ActionControl action={fix} />
        <ActionControl action={goWithout} />
      </Callout>
    );
  }
  const actions = onDesktop && (
    <>
      {doctor && <ActionControl action={doctor} />}
      {raise && (
        <ConfirmButton
          question="Count from nothing again?"
          consequence="The tasks may then spend the whole ceiling once more."
          yes="Reset"
          run={() => call("resetBacklogSpend", null)}
        >
          Reset the count
        </ConfirmButton>
      )}
      {raise && (
        <BacklogControl primary action={{ ...raise, label: `${raise.label} and resume` }} />
      )}
    </>
  );
  const title = <Prose>{cause ?? "The tasks have reached their ceiling."}</Prose>;
  return <Callout tone={tone} icon={icon} title={title} actions={actions} />;
}
