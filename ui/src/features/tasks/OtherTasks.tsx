import { useRead } from "@/api/queries";
import { toneText } from "@/components/tone";
import { looks, showTask } from "./looks";

const SHOWN = 30;

/** On a task's page, the way to the other open tasks that have begun. */
export function OtherTasks({ shown }: { shown: string }) {
  const others = (useRead("tasks", null).data ?? []).filter(
    ({ id, path, status }) => id !== shown && path && status !== "landed" && status !== "dropped",
  );
  if (others.length === 0) return null;
  return (
    <section aria-label="Other tasks" className="pb-2 max-sm:hidden">
      <h2 className="px-2.5 pt-4 pb-1 text-muted text-sm">Other tasks</h2>
      {others.slice(0, SHOWN).map((task) => {
        const { label, tone, icon: Icon } = looks[task.status];
        return (
          <button
            key={task.id}
            type="button"
            title={`${label}: ${task.title}`}
            onClick={() => showTask(task)}
            className="flex h-7.5 w-full items-center gap-2.5 rounded-md px-2.5 text-soft -outline-offset-2 hover:bg-ink/5"
          >
            <Icon className={toneText[tone]} />
            <span className="truncate">{task.title}</span>
          </button>
        );
      })}
    </section>
  );
}
