import type { RunStatus } from "@/api/generated";
import { Prose } from "@/components/Prose";
import { StatusBadge } from "@/components/StatusBadge";
import { isActive } from "@/features/project/run";
import { showTab } from "@/features/project/view";
import { billed } from "@/lib/format";

/** The run in the user's own checkout, as one more task of the project. */
export function OwnRun({ run }: { run: RunStatus }) {
  const { title, status, cause, spend, startedAt, hasGoal } = run;
  if (!startedAt && !hasGoal) return null;
  const isOver = startedAt && !isActive(run) && !run.question && !run.gate && !run.proposal;
  return (
    <section aria-label="In your checkout" className="space-y-2">
      <h3 className="flex min-h-7 items-center font-semibold">In your checkout</h3>
      <button
        type="button"
        data-task
        onClick={() => showTab(isOver ? "Report" : "Thread")}
        className="card flex w-full flex-col gap-0.5 px-3.5 py-2.5 text-left hover:bg-hover/60"
      >
        <span className="flex w-full items-center gap-2.5">
          <span className="grow truncate font-medium">{title || "A run with no goal"}</span>
          <StatusBadge status={status} />
          {startedAt && <span className="text-muted text-sm tabular-nums">{billed(spend)}</span>}
        </span>
        {cause && (
          <span className="line-clamp-2 text-muted wrap-anywhere">
            <Prose>{cause}</Prose>
          </span>
        )}
      </button>
    </section>
  );
}
