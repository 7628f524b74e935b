import { AlarmClock, ChevronLeft } from "lucide-react";
import type { Action, BacklogSummary, RunStatus } from "@/api/generated";
import { openHome } from "@/api/navigation";
import { useTask } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { StatusBadge } from "@/components/StatusBadge";
import { iconOf } from "@/features/actions/perform";
import { HeaderBar, Spent } from "@/features/project/Header";
import { offered } from "@/features/project/run";
import { showDialog } from "@/features/project/view";
import { moment, plural } from "@/lib/format";
import { performOnBacklog } from "./backlog";

export function BacklogControl({ action, primary }: { action: Action; primary?: boolean }) {
  const perform = useTask(performOnBacklog, { refreshes: ["backlog", "status"] });
  return (
    <Button
      variant={primary ? "primary" : "secondary"}
      icon={iconOf(action)}
      busy={perform.isPending}
      onClick={() => perform.mutate(action)}
    >
      {action.label}
    </Button>
  );
}

function situation({ settings: { lanes }, counts, base, until }: BacklogSummary): string {
  const facts = [
    counts.running > 0 ? `${counts.running} of ${plural(lanes, "lane")}` : plural(lanes, "lane"),
    base && `into ${base}`,
    until && `stops at ${moment(until)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/** In place of the run's header, for as long as the Tasks tab is shown. */
export function BacklogHeader({ run }: { run: RunStatus }) {
  const { backlog } = run;
  const start = offered(backlog, "start", "resume", "trust");
  const controls = [offered(backlog, "stop"), offered(backlog, "pause"), start];
  return (
    <HeaderBar
      back={<IconButton label="All workspaces" icon={ChevronLeft} onClick={openHome} />}
      title={run.name}
      controls={
        <>
          {start && run.trusted && (
            <IconButton
              label="Set times and lanes"
              icon={AlarmClock}
              className="max-sm:hidden"
              onClick={() => showDialog("startBacklog")}
            />
          )}
          {controls.map(
            (action) =>
              action && (
                <BacklogControl key={action.kind} action={action} primary={action === start} />
              ),
          )}
        </>
      }
    >
      <span role="status" aria-label="Backlog status" className="flex">
        <StatusBadge status={backlog?.status ?? "idle"} />
      </span>
      {backlog && (
        <>
          <span className="grow truncate text-soft max-sm:text-sm">{situation(backlog)}</span>
          <Spent
            spend={backlog.spend}
            limit={backlog.settings.maxCostUsd}
            beside={{ spend: backlog.runSpend, by: "the run" }}
          />
        </>
      )}
    </HeaderBar>
  );
}
