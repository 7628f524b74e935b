import clsx from "clsx";
import {
  ArrowDown,
  ArrowUp,
  ArrowUpToLine,
  Bell,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleX,
  GitMerge,
  GitPullRequestArrow,
  GripVertical,
  LoaderCircle,
  type LucideIcon,
  MessageCircleQuestionMark,
  Pencil,
  RotateCcw,
  RotateCw,
  Trash2,
  Undo2,
} from "lucide-react";
import type { ComponentProps, KeyboardEvent } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { Action, TaskRow, TaskStatus } from "@/api/generated";
import { showInPlace } from "@/api/navigation";
import { useTask } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { DiffStat } from "@/components/DiffStat";
import { Menu } from "@/components/Menu";
import { Prose } from "@/components/Prose";
import { toast, toastUndo, toastWarnings } from "@/components/Toasts";
import { type Tone, toneText } from "@/components/tone";
import { TaskPullRequestLine } from "@/features/forge/TaskPullRequests";
import { ProofBadge } from "@/features/report/ProofBadge";
import { billed, capitalised, plural } from "@/lib/format";
import { Questions, Review } from "./Review";
import { moveToTop, step } from "./useReorder";

const looks: Record<TaskStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
  queued: { label: "Queued", tone: "neutral", icon: CircleDashed },
  running: { label: "Running", tone: "accent", icon: LoaderCircle },
  needs_you: { label: "Needs you", tone: "warn", icon: MessageCircleQuestionMark },
  blocked: { label: "Blocked", tone: "warn", icon: CircleSlash },
  completed: { label: "Completed", tone: "good", icon: CircleCheck },
  landed: { label: "Landed", tone: "neutral", icon: GitMerge },
  dropped: { label: "Dropped", tone: "neutral", icon: CircleX },
};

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
  return reason ?? run?.activity ?? (status === "completed" ? doubts[0] : undefined);
}

export interface TaskHandlers {
  edit(id: string): void;
  land(ids: string[]): void;
  undo(task: TaskRow): void;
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

export function TaskItem({ task, landing, grip, dragged, mark, edit, land, undo }: Props) {
  const { id, title, status, path, run } = task;
  const { label, tone, icon } = looks[status];
  const Icon = landing ? LoaderCircle : icon;
  const closed = status === "landed" || status === "dropped";
  const action = useTask((work: () => Promise<unknown>) => work(), { refreshes: ["backlog"] });
  const doing = (work: () => Promise<unknown>) => () => action.mutate(work);

  const retry = doing(() => call("retryTask", { id }));
  const startOver = doing(async () => {
    await call("retryTask", { id, fresh: true });
    toast("The task begins again", `Its earlier work stays on ${task.branch}.`);
  });
  const drop = doing(async () => {
    const dropped = await call("dropTask", { id });
    toastUndo("The task was dropped", () => call("undropTask", { id }));
    toastWarnings("The task was dropped", dropped);
  });
  const sync = doing(() => call("sync", null, path));
  const opensOn = status === "completed" || closed ? "Report" : "Thread";
  const open = path ? () => showInPlace(path, opensOn) : undefined;
  const offers = (kind: Action["kind"]) => task.actions.find((offered) => offered.kind === kind);
  const editable = onDesktop && offers("edit") !== undefined;
  const item = (kind: Action["kind"], icon: LucideIcon, run: () => void) => {
    const label = offers(kind)?.label;
    return label ? { label, icon, run } : undefined;
  };

  const items = [
    editable && { label: "Edit…", icon: Pencil, run: () => edit(id) },
    grip && item("move", ArrowUpToLine, () => moveToTop(id)),
    grip && { label: "Move up", icon: ArrowUp, run: () => step(id, -1) },
    grip && { label: "Move down", icon: ArrowDown, run: () => step(id, 1) },
    offers("land") && { label: "Land it", icon: GitMerge, run: () => land([id]) },
    onDesktop && item("undo", Undo2, () => undo(task)),
    item("retry", RotateCw, retry),
    onDesktop && item("start_over", RotateCcw, startOver),
    onDesktop && item("drop", Trash2, drop),
  ].filter((item) => typeof item === "object" && item !== null);

  const onKeyDown = (event: KeyboardEvent) => {
    const by = ({ ArrowDown: 1, ArrowUp: -1 } as const)[event.key as "ArrowUp"];
    const onGrip = event.target instanceof HTMLElement && "grip" in event.target.dataset;
    if (!grip || !by || !(event.altKey || onGrip)) return;
    event.preventDefault();
    event.stopPropagation();
    step(id, by);
  };
  const said = landing ? "Merging, and checking the merged tree" : remark(task);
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
        disabled={!open && !editable}
        onClick={open ?? (() => edit(id))}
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
                "wrap-anywhere",
                status === "running" ? "line-clamp-1" : "line-clamp-3",
                status === "needs_you" ? "text-soft" : "text-muted",
              )}
            >
              <Prose>{said}</Prose>
            </span>
          )}
        </span>
      </button>
      <div className="flex shrink-0 items-center gap-1 py-1.5 max-sm:py-0.5">
        {status === "needs_you" && onDesktop && (
          <Button busy={action.isPending} onClick={run?.stop && open ? open : retry}>
            {!run?.stop ? "Try again" : run.stop === "gated" ? "Review" : "Answer"}
          </Button>
        )}
        {run?.needsSync && onDesktop && (
          <Button
            icon={GitPullRequestArrow}
            title="Merge the base into its branch, and let its team put right what is left"
            busy={action.isPending}
            onClick={sync}
          >
            Sync
          </Button>
        )}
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
        {items.length > 0 ? (
          <Menu label={`More for ${title}`} items={items} />
        ) : (
          <span className="sm:w-7" />
        )}
      </div>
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
