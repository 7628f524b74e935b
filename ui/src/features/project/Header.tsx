import { AlarmClock, ChevronLeft } from "lucide-react";
import type { RunStatus } from "@/api/generated";
import { openHome } from "@/api/navigation";
import { IconButton } from "@/components/Button";
import { Meter } from "@/components/Meter";
import { StatusBadge } from "@/components/StatusBadge";
import { billed, moment, plural, roundDollars } from "@/lib/format";
import { ControlButton } from "./ControlButton";
import { useNames } from "./useNames";
import { isActive, useRunControls } from "./useRunControls";
import { showDialog } from "./view";

function situation(run: RunStatus, nameOf: (id: string) => string): string[] {
  const { status, halt, job, turn, turns, until } = run;
  const whose = () => {
    if (halt) return halt === "pause" ? "Pausing when this turn ends" : "Stopping";
    if (status === "awaiting_user" || status === "gated") return "Your turn";
    if (job?.kind === "check") return "Running the checks";
    if (!turn || status === "completed") return "";
    return status === "running" ? `${nameOf(turn)}'s turn` : `${nameOf(turn)} is next`;
  };
  const stopTime = until && isActive(run) ? `stops at ${moment(until)}` : "";
  return [whose(), turns > 0 ? plural(turns, "turn") : "", stopTime].filter(Boolean);
}

function Spent({ run: { spend, limits } }: { run: RunStatus }) {
  // With no cost known at all, a meter would claim that nothing was spent.
  const ceiling = spend.costUsd === 0 && spend.unpricedTurns > 0 ? null : limits.maxCostUsd;
  const unpriced = `${plural(spend.unpricedTurns, "turn")} reported no cost`;
  return (
    <div
      className="flex shrink-0 items-center gap-2.5"
      title={spend.unpricedTurns > 0 ? unpriced : undefined}
    >
      <span className="text-muted text-sm tabular-nums">
        <span className="font-medium text-ink">{billed(spend)}</span>
        {ceiling !== null && ` of ${roundDollars(ceiling)}`}
      </span>
      {ceiling !== null && (
        <Meter
          limit
          label="Spend against the ceiling"
          share={spend.costUsd / ceiling}
          className="w-16 max-sm:hidden"
        />
      )}
    </div>
  );
}

export function Header({ run }: { run: RunStatus }) {
  const nameOf = useNames();
  const { start, pause, stop } = useRunControls(run);
  return (
    <header className="flex shrink-0 items-center gap-x-4 gap-y-1.5 border-b px-4 py-2 max-sm:flex-wrap sm:h-12">
      <div className="-ml-3 flex min-w-0 grow basis-0 items-center sm:hidden">
        <IconButton label="All workspaces" icon={ChevronLeft} onClick={openHome} />
        <h1 className="truncate font-semibold text-lg">{run.name}</h1>
      </div>
      <div className="flex min-w-0 grow items-center gap-2.5 max-sm:order-last max-sm:w-full">
        <span role="status" aria-label="Run status" className="flex">
          <StatusBadge status={run.status} />
        </span>
        <span className="grow truncate text-soft max-sm:text-sm">
          {situation(run, nameOf).join(" · ")}
        </span>
        <Spent run={run} />
      </div>
      <div className="flex shrink-0 gap-1.5">
        {start && run.trusted && (
          <IconButton
            label="Set a stop time"
            icon={AlarmClock}
            className="max-sm:hidden"
            onClick={() => showDialog("start")}
          />
        )}
        <ControlButton control={stop} />
        <ControlButton control={pause} />
        <ControlButton
          control={start}
          primary={run.trusted && (run.status === "idle" || run.status === "stopped")}
        />
      </div>
    </header>
  );
}
