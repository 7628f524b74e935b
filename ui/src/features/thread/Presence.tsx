import { Hourglass } from "lucide-react";
import type { JobKind, JobStatus, RunStatus } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Prose } from "@/components/Prose";
import { useNames } from "@/features/project/useNames";
import { duration } from "@/lib/format";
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
        <Prose>{why}</Prose>
      </span>
      <span className="shrink-0 tabular-nums">{duration(seconds)} left</span>
    </section>
  );
}

/** A backoff is no stop, so only the log has its cause. */
function Retrying({ until }: { until: string }) {
  const last = useRead("feed", { filter: { type: "loop.infra_retry" }, limit: 1 }).data?.events[0];
  return <Waiting until={until} why={last?.message ?? "Waiting to try again."} />;
}

/** What the run is doing now, and for how long. */
export function Presence({ run: { job, waitingUntil, cause, daemon } }: { run: RunStatus }) {
  if (job) return <Working job={job} />;
  if (!waitingUntil || !daemon.alive) return null;
  return cause ? <Waiting until={waitingUntil} why={cause} /> : <Retrying until={waitingUntil} />;
}
