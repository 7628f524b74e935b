import clsx from "clsx";
import { Bell, GripVertical, LoaderCircle } from "lucide-react";
import type { ComponentProps, KeyboardEvent } from "react";
import type { TaskRow } from "@/api/generated";
import { Badge } from "@/components/Badge";
import { DiffStat } from "@/components/DiffStat";
import { Prose } from "@/components/Prose";
import { toneText } from "@/components/tone";
import { TaskPullRequestLine } from "@/features/forge/TaskPullRequests";
import { ProofBadge } from "@/features/report/ProofBadge";
import { billed, capitalised, plural } from "@/lib/format";
import { Output, splitCause } from "./Cause";
import { looks, showTask } from "./looks";
import { Questions, Review } from "./Review";
import { isEditable, TaskActions, type TaskHandlers } from "./TaskActions";
import { step } from "./useReorder";

function Proof({ task: { status, verified, run } }: { task: TaskRow }) {
  if (status !== "completed") return null;
  const label = capitalised(run?.proof ?? (verified ? "verified" : "not verified"));
  return <ProofBadge badge={{ level: run?.badge ?? "unverified", label }} />;
}

function Facts({ task }: { task: TaskRow }) {
  const { run, spend, path } = task;
  if (!run || !path) return null;
  return (
    <span className="flex max-w-full shrink-0 flex-wrap items-center gap-x-2.5 gap-y-1 text-sm">
      {run.openNotices > 0 && <Badge icon={Bell}>{plural(run.openNotices, "notice")}</Badge>}
      <Proof task={task} />
      {run.size.files > 0 && <DiffStat stat={run.size} />}
      <span className="text-muted tabular-nums">{billed(spend)}</span>
    </span>
  );
}

function remark({ status, reason, doubts, run, branch }: TaskRow): string | undefined {
  if (status === "dropped" && branch) return `Its work stays on ${branch}.`;
  if (run?.question?.trim().includes("\n")) return run.question.trim().replace(/\n+/g, "\n");
  return reason ?? run?.activity ?? (status === "completed" ? doubts[0] : undefined);
}

interface Props extends TaskHandlers {
  task: TaskRow;
  /** It is being merged and checked. */
  landing?: boolean;
  /** For a task that can be reordered: the pointer handlers of its grip. */
  grip?: ComponentProps<"button">;
  dragged?: boolean;
  /** Where a dragged task would be put. */
  mark?: "above" | "below";
}

export function TaskItem({ task, landing, grip, dragged, mark, ...handlers }: Props) {
  const { id, title, status, path } = task;
  const { label, tone, icon } = looks[status];
  const Icon = landing ? LoaderCircle : icon;
  const closed = status === "landed" || status === "dropped";
  const open = path ? () => showTask(task) : undefined;

  const onKeyDown = (event: KeyboardEvent) => {
    const by = ({ ArrowDown: 1, ArrowUp: -1 } as const)[event.key as "ArrowUp"];
    const onGrip = event.target instanceof HTMLElement && "grip" in event.target.dataset;
    if (!grip || !by || !(event.altKey || onGrip)) return;
    event.preventDefault();
    event.stopPropagation();
    step(id, by);
  };
  const [said, output] = splitCause(
    landing ? "Merging, and checking the merged tree" : remark(task),
  );
  return (
    <li
      aria-label={title}
      onKeyDown={onKeyDown}
      className={clsx(
        "group relative flex flex-wrap items-start gap-x-1 pr-2 hover:bg-hover/60",
        dragged && "opacity-50",
        mark && "before:absolute before:inset-x-0 before:h-0.5 before:bg-solid",
        mark === "above" && "before:top-0",
        mark === "below" && "before:bottom-0",
      )}
    >
      <button
        type="button"
        data-task
        disabled={!open && !isEditable(task)}
        onClick={open ?? (() => handlers.edit(id))}
        className="flex min-w-0 grow basis-0 gap-2.5 py-2.5 pr-1 pl-3.5 text-left -outline-offset-2"
      >
        <Icon
          role="img"
          aria-hidden={false}
          aria-label={label}
          className={clsx(
            "mt-0.5",
            toneText[tone],
            Icon === LoaderCircle && "motion-safe:animate-spin",
          )}
        />
        <span className="flex min-w-0 grow flex-col gap-0.5">
          <span className="flex flex-wrap items-center gap-x-4 gap-y-1">
            <span
              className={clsx(
                "line-clamp-2 min-w-0 grow basis-56 wrap-anywhere sm:line-clamp-1",
                closed ? "text-soft" : "font-medium",
              )}
            >
              <Prose>{title}</Prose>
            </span>
            <Facts task={task} />
          </span>
          {said && (
            <span
              className={clsx(
                "whitespace-pre-line wrap-anywhere",
                status === "running" ? "line-clamp-1" : "line-clamp-6",
                status === "needs_you" ? "text-soft" : "text-muted",
              )}
            >
              <Prose>{said}</Prose>
            </span>
          )}
        </span>
      </button>
      <TaskActions task={task} reorderable={grip !== undefined} {...handlers}>
        {grip && (
          <button
            type="button"
            data-grip
            data-repeatable
            aria-label={`Reorder ${title}, with the up and down arrows`}
            title="Drag to reorder"
            className="grid size-7 cursor-grab touch-none place-items-center rounded-md text-muted active:cursor-grabbing max-sm:h-10 sm:opacity-0 sm:group-focus-within:opacity-100 sm:group-hover:opacity-100"
            {...grip}
          >
            <GripVertical />
          </button>
        )}
      </TaskActions>
      {output && (
        <div className="-mt-1.5 w-full pr-2 pb-2.5 pl-10">
          <Output text={output} />
        </div>
      )}
      {task.review && (
        <div className="-mt-1.5 w-full space-y-2 pr-2 pb-3 pl-10">
          <Review task={task} />
          <Questions task={task} />
        </div>
      )}
      <TaskPullRequestLine task={task} />
    </li>
  );
}
