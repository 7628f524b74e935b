import { AlarmClock, ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { RunStatus, Spend } from "@/api/generated";
import { openHome, showInPlace } from "@/api/navigation";
import { Badge } from "@/components/Badge";
import { IconButton } from "@/components/Button";
import { Meter } from "@/components/Meter";
import { StatusBadge } from "@/components/StatusBadge";
import { ActionControl } from "@/features/actions/ActionControl";
import { startAction } from "@/features/actions/placement";
import { plannedStop } from "@/features/actions/plannedStop";
import { looks } from "@/features/tasks/looks";
import { billed, dollars, moment, plural, roundDollars, timeOfDayLabel } from "@/lib/format";
import { useStore } from "@/lib/store";
import { isClosed, offered } from "./run";
import { useNames } from "./useNames";
import { showDialog } from "./view";

function whoseTurn(run: RunStatus, nameOf: (id: string) => string): string {
  const { status, halt, job, turn, queued } = run;
  if (isClosed(run)) return "";
  if (halt) return halt === "pause" ? "Pausing when this turn ends" : "Stopping";
  if (offered(run, "deny")) return "Your turn";
  if (status === "gated") return "Your answer is queued";
  if (queued.length > 0 && !run.daemon.alive) return `${plural(queued.length, "message")} queued`;
  if (status === "awaiting_user") return "Your turn";
  if (job?.kind === "check") return "Running the checks";
  if (!turn || status === "completed") return "";
  return status === "running" ? `${nameOf(turn)}'s turn` : `${nameOf(turn)} is next`;
}

function Situation({ run }: { run: RunStatus }) {
  const nameOf = useNames();
  const planned = useStore(plannedStop);
  const { until, turns, status } = run;
  const ahead = until && status !== "completed" && Date.parse(until) > Date.now();
  const stopTime = planned && startAction(run) ? timeOfDayLabel(planned) : ahead && moment(until);
  const facts = [
    whoseTurn(run, nameOf),
    stopTime && `stops at ${stopTime}`,
    turns > 0 && plural(turns, "turn"),
  ];
  const text = facts.filter(Boolean).join(" · ");
  return (
    <span title={text} className="line-clamp-2 grow text-soft max-md:text-sm/4">
      {text}
    </span>
  );
}

interface SpentProps {
  spend: Spend;
  limit: number | null;
  /** What else counts against that ceiling, and who spent it. */
  beside?: { spend: Spend; by: string };
}

/** What a ceiling bounds. */
const counted = ({ costUsd, assumedUsd = 0 }: Spend) => costUsd + assumedUsd;

export function Spent({ spend, limit, beside }: SpentProps) {
  const more = beside ? counted(beside.spend) : 0;
  // With no cost known at all, a meter would claim that nothing was spent.
  const ceiling = counted(spend) === 0 && spend.unpricedTurns > 0 ? null : limit;
  const unpriced = `${plural(spend.unpricedTurns, "turn")} reported no cost`;
  return (
    <div
      className="flex items-center gap-2.5"
      title={spend.unpricedTurns > 0 ? unpriced : undefined}
    >
      <span className="text-right text-muted text-sm leading-tight tabular-nums">
        <span className="font-medium text-ink">{billed(spend)}</span>
        {ceiling !== null && more > 0 && (
          <span>
            {` + ${dollars(more)}`}
            <span className="max-md:sr-only"> by {beside?.by},</span>
          </span>
        )}
        {ceiling !== null && ` of ${roundDollars(ceiling)}`}
      </span>
      {ceiling !== null && (
        <Meter
          limit
          label="Spend against the ceiling"
          share={(counted(spend) + more) / ceiling}
          className="w-16 shrink-0 max-md:hidden"
        />
      )}
    </div>
  );
}

interface BarProps {
  /** The way back and the title, which a phone has no sidebar for. */
  back: ReactNode;
  title: string;
  controls: ReactNode;
  children: ReactNode;
}

export function HeaderBar({ back, title, controls, children }: BarProps) {
  return (
    <header className="flex shrink-0 items-center gap-x-4 gap-y-1.5 border-b px-4 py-2 max-sm:flex-wrap sm:h-12">
      <div className="-ml-3 flex min-w-0 grow basis-0 items-center sm:hidden">
        {back}
        <h1 className="truncate font-semibold text-lg">{title}</h1>
      </div>
      <div className="flex min-w-0 grow items-center gap-2.5 max-sm:order-last max-sm:w-full">
        {children}
      </div>
      <div className="flex shrink-0 gap-1.5">{controls}</div>
    </header>
  );
}

/** A task that is not with its team has a status that its run does not know of. */
function Standing({ run: { task, status } }: { run: RunStatus }) {
  const own = task?.status && ["landed", "dropped", "queued", "blocked"].includes(task.status);
  if (!own || !task.status) return <StatusBadge status={status} />;
  const { label, tone, icon } = looks[task.status];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

/** `settingUp`: the first-run page is shown, which has a Start and ceilings of its own. */
export function Header({ run, settingUp }: { run: RunStatus; settingUp: boolean }) {
  const { task } = run;
  // A task that is complete goes on only with a message, or by an action of its own.
  const isDone = task?.status === "completed" && !offered(task, "start", "resume");
  const start = settingUp || isDone ? undefined : startAction(run);
  const actions = [offered(run, "stop"), offered(run, "pause"), start];
  const atRest = run.status === "idle" || run.status === "stopped";
  const back = task ? (
    <IconButton
      label="All tasks"
      icon={ChevronLeft}
      onClick={() => showInPlace(task.project, "Tasks")}
    />
  ) : (
    <IconButton label="All workspaces" icon={ChevronLeft} onClick={openHome} />
  );
  const controls = (
    <>
      {start && run.trusted && !task && (
        <IconButton
          label="Set a stop time"
          icon={AlarmClock}
          className="max-sm:hidden"
          onClick={() => showDialog("start")}
        />
      )}
      {actions.map(
        (action) =>
          action && (
            <ActionControl
              key={action.kind}
              action={action}
              primary={action === start && run.trusted && atRest}
            />
          ),
      )}
    </>
  );
  return (
    <HeaderBar back={back} title={task?.title ?? run.name} controls={controls}>
      <span role="status" aria-label="Run status" className="flex">
        <Standing run={run} />
      </span>
      <Situation run={run} />
      {!settingUp && (
        <Spent
          spend={run.spend}
          // Until there is a team, the first-run page may hold another ceiling.
          limit={isClosed(run) || !run.hasTeam ? null : run.limits.maxCostUsd}
          beside={
            run.backlog?.sharesCeiling ? { spend: run.backlog.spend, by: "tasks" } : undefined
          }
        />
      )}
    </HeaderBar>
  );
}
