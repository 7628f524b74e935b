/** A task's `actions`, as one button for the best of them and a menu for the rest. */

import {
  ArrowDown,
  ArrowUp,
  ArrowUpToLine,
  CircleStop,
  GitMerge,
  GitPullRequestArrow,
  type LucideIcon,
  Pencil,
  RotateCcw,
  RotateCw,
  Trash2,
  Undo2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { Action, TaskRow } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Menu } from "@/components/Menu";
import { stillOffers, toastUndo } from "@/components/Toasts";
import { joinRaises } from "@/features/actions/placement";
import { offered } from "@/features/project/run";
import { showTask } from "./looks";
import { moveToTop, step } from "./useReorder";

export interface TaskHandlers {
  edit(id: string): void;
  land(ids: string[]): void;
  undo(task: TaskRow): void;
}

export const isEditable = (task: TaskRow) => onDesktop && offered(task, "edit") !== undefined;

/** A running task takes a while to end, so its Undo is offered at once, in place of an older one. */
async function drop({ id, title }: TaskRow) {
  const dropping = call("dropTask", { id });
  const undo = () => dropping.then(() => call("undropTask", { id }));
  const done = `Dropped “${title}”`;
  toastUndo(done, undo);
  const { warnings } = await dropping;
  if (warnings.length > 0 && stillOffers(undo)) toastUndo(done, undo, warnings);
}

/** All its ceilings at once, since it goes on only when none holds it. */
async function raiseAndResume({ actions, path }: TaskRow) {
  for (const action of actions) {
    if (action.kind === "raise") await call("setConfig", { key: action.key, value: action.value });
  }
  await call("start", { until: null, confirm: false }, path);
}

/** What a task that needs the user is waiting for. */
function bestFor(task: TaskRow): [label: string, run: () => unknown] | undefined {
  const [best] = joinRaises(task.actions);
  const open = () => showTask(task);
  switch (best?.kind) {
    case undefined:
    case "edit":
    case "open_report":
      return undefined;
    case "raise":
      return onDesktop ? [best.label, () => raiseAndResume(task)] : undefined;
    case "retry":
      return [best.label, () => call("retryTask", { id: task.id })];
    case "reply":
      return ["Answer", open];
    default:
      return ["Review", open];
  }
}

interface Props extends TaskHandlers {
  task: TaskRow;
  reorderable: boolean;
  /** It stands between the buttons and the menu. */
  children: ReactNode;
}

export function TaskActions({ task, reorderable, edit, land, undo, children }: Props) {
  const { id, title, path, status } = task;
  const [startingOver, setStartingOver] = useState(false);
  const work = useTask(async (work: () => unknown) => await work(), { refreshes: ["backlog"] });
  const startOver = useTask(() => call("retryTask", { id, fresh: true }), {
    inline: true,
    refreshes: ["backlog"],
    onSuccess: () => setStartingOver(false),
  });
  const item = (kind: Action["kind"], icon: LucideIcon, run: () => unknown, label?: string) => {
    const action = offered(task, kind);
    return action && { label: label ?? action.label, icon, run: () => work.mutate(run) };
  };
  const items = [
    onDesktop && item("edit", Pencil, () => edit(id), "Edit…"),
    reorderable && item("move", ArrowUpToLine, () => moveToTop(id)),
    reorderable && item("move", ArrowUp, () => step(id, -1), "Move up"),
    reorderable && item("move", ArrowDown, () => step(id, 1), "Move down"),
    item("land", GitMerge, () => land([id]), "Land it"),
    onDesktop && item("undo", Undo2, () => undo(task)),
    item("retry", RotateCw, () => call("retryTask", { id })),
    path && item("stop", CircleStop, () => call("stop", null, path)),
    onDesktop && item("start_over", RotateCcw, () => setStartingOver(true), "Start over…"),
    onDesktop && item("drop", Trash2, () => drop(task)),
  ].filter((item) => typeof item === "object" && item !== null);
  const best = status === "needs_you" ? bestFor(task) : undefined;
  return (
    <div className="flex shrink-0 items-center gap-1 py-1.5 max-sm:py-0.5">
      {best && onDesktop && (
        <Button busy={work.isPending} onClick={() => work.mutate(best[1])}>
          {best[0]}
        </Button>
      )}
      {offered(task, "sync") && (
        <Button
          icon={GitPullRequestArrow}
          title="Merge the base into its branch, and let its team put right what is left"
          busy={work.isPending}
          onClick={() => work.mutate(() => call("sync", null, path))}
        >
          Sync
        </Button>
      )}
      {children}
      {items.length > 0 ? (
        <Menu label={`More for ${title}`} items={items} />
      ) : (
        <span className="sm:w-7" />
      )}
      {startingOver && (
        <Dialog
          title={`Start “${title}” over?`}
          description={`It begins again from the base, and has to be built and proved again. Its work so far stays on ${task.branch}.`}
          onClose={() => setStartingOver(false)}
          error={startOver.error}
          confirm={{
            label: "Start over",
            variant: "danger",
            busy: startOver.isPending,
            run: () => startOver.mutate(),
          }}
        />
      )}
    </div>
  );
}
