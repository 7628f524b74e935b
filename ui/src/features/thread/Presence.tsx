import { Hourglass } from "lucide-react";
import type { JobKind, JobStatus, RunStatus } from "@/api/generated";
import { Prose } from "@/components/Prose";
import { useNames } from "@/features/project/useNames";
import { duration, withoutCommands } from "@/lib/format";
import { useNow } from "@/lib/useNow";

const doing: Record<JobKind, string> = {
  turn: "is working",
  audit: "is auditing",
  check: "is running the checks",
  gate: "is running the approved command",
  checkpoint: "is making a checkpoint",
};

const line = "flex items-center gap-2 px-3.5 pb-2 text-muted text-sm";

function Working({ job }: { job: JobStatus }) {
  const nameOf = useNames();
  const seconds = (useNow() - Date.parse(job.startedAt)) / 1000;
  return (
    <section aria-label="Now" className={line}>
      <span className="size-2 shrink-0 rounded-full bg-solid ring-3 ring-solid/20" />
      <span className="ml-0.5 shrink-0 font-medium text-ink">
        {nameOf(job.participant ?? "autodev")} {doing[job.kind]}
      </span>
      <span className="grow truncate">{job.activity?.text}</span>
      <span className="shrink-0 tabular-nums">{duration(seconds)}</span>
    </section>
  );
}

function Waiting({ until, why }: { until: string; why: string }) {
  const seconds = (Date.parse(until) - useNow()) / 1000;
  return (
    <section aria-label="Now" className={line}>
      <Hourglass className="size-3.5" />
      <span className="line-clamp-2 grow">
        <Prose>{withoutCommands(why)}</Prose>
      </span>
      <span className="shrink-0 tabular-nums">{duration(seconds)} left</span>
    </section>
  );
}

/** What the run is doing now, and for how long. */
export function Presence({ run: { job, waitingUntil, reason, daemon } }: { run: RunStatus }) {
  if (job) return <Working job={job} />;
  if (!waitingUntil || !daemon.alive) return null;
  return <Waiting until={waitingUntil} why={reason?.message ?? "Waiting to try again."} />;
}
