import { type ReactNode, useId, useState } from "react";
import type { TaskRow } from "@/api/generated";
import { Button } from "@/components/Button";
import type { TaskHandlers } from "./TaskActions";
import { TaskItem } from "./TaskItem";
import { useDrag } from "./useReorder";

/** How many more rows each press shows. Only those that are shown cost any time. */
const MORE = 100;

interface Props extends TaskHandlers {
  title: string;
  tasks: TaskRow[];
  /** How many rows it begins with. */
  first?: number;
  actions?: ReactNode;
  reorderable?: boolean;
  /** The task that is being landed. */
  landing?: string;
}

export function TaskGroup(props: Props) {
  const { title, tasks, first = 25, actions, reorderable, landing, edit, land, undo } = props;
  const heading = useId();
  const [most, setMost] = useState(first);
  const { drag, grip } = useDrag();
  if (tasks.length === 0) return null;

  const shown = tasks.slice(0, most);
  const hidden = tasks.length - shown.length;
  const markOf = ({ id }: TaskRow, index: number) => {
    if (!drag || drag.before === drag.id) return undefined;
    if (drag.before === id) return "above";
    return index === shown.length - 1 && drag.before === (tasks[most]?.id ?? null)
      ? "below"
      : undefined;
  };
  return (
    <section aria-labelledby={heading} className="space-y-2">
      <div className="flex min-h-7 flex-wrap items-center gap-2">
        <h3 id={heading} className="font-semibold">
          {title}
        </h3>
        <span className="grow text-muted tabular-nums">{tasks.length.toLocaleString("en-US")}</span>
        {actions}
      </div>
      <div className="card overflow-hidden">
        <ul className="divide-y">
          {shown.map((task, index) => (
            <TaskItem
              key={task.id}
              task={task}
              landing={task.id === landing}
              grip={reorderable && tasks.length > 1 ? grip(task.id) : undefined}
              dragged={drag?.id === task.id}
              mark={markOf(task, index)}
              edit={edit}
              land={land}
              undo={undo}
            />
          ))}
        </ul>
        {hidden > 0 && (
          <div className="border-t">
            <Button
              variant="ghost"
              className="w-full rounded-none"
              onClick={() => setMost(most + MORE)}
            >
              Show {Math.min(hidden, MORE)} more{hidden > MORE && ` of ${hidden}`}
            </Button>
          </div>
        )}
      </div>
    </section>
  );
}
