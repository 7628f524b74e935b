/** How tasks are sorted onto the page, and how the queue is reordered. */

import type { NewTask, TaskRow, TaskStatus } from "@/api/generated";

export type GroupName = "needs" | "asks" | "proved" | "read" | "running" | "queue" | "closed";

const groupOf: Record<TaskStatus, GroupName> = {
  needs_you: "needs",
  completed: "read",
  running: "running",
  queued: "queue",
  blocked: "queue",
  landed: "closed",
  dropped: "closed",
};

function groupFor({ status, review, run }: TaskRow): GroupName {
  if (status !== "completed") return groupOf[status];
  if (review?.questions.length) return "asks";
  return run?.proved ? "proved" : "read";
}

/** By what the user must do. Each keeps the backlog's order, but the last has the newest first. */
export function grouped(tasks: TaskRow[]): Record<GroupName, TaskRow[]> {
  const groups: Record<GroupName, TaskRow[]> = {
    needs: [],
    asks: [],
    proved: [],
    read: [],
    running: [],
    queue: [],
    closed: [],
  };
  for (const task of tasks) groups[groupFor(task)].push(task);
  groups.closed.reverse();
  return groups;
}

/** `tasks` with `id` just before `before`, or last. */
export function moved<T extends { id: string }>(tasks: T[], id: string, before: string | null) {
  const task = tasks.find((task) => task.id === id);
  if (!task || before === id) return tasks;
  const others = tasks.filter((other) => other !== task);
  const at = others.findIndex((other) => other.id === before);
  return at < 0 ? [...others, task] : [...others.slice(0, at), task, ...others.slice(at)];
}

/** What `id` must be put before to go one step up or down `queue`; `undefined` at its end. */
export function stepTarget(queue: { id: string }[], id: string, step: 1 | -1) {
  const at = queue.findIndex((task) => task.id === id);
  if (at < 0 || !queue[at + step]) return undefined;
  return queue[step < 0 ? at - 1 : at + 2]?.id ?? null;
}

/** The plan as it is `now`, with `gone` where it stood `before`, and awaited by the same tasks. */
export function putBack(gone: NewTask, before: NewTask[], now: NewTask[]): NewTask[] {
  const id = gone.id ?? "";
  const later = before.slice(before.indexOf(gone) + 1);
  const awaitedIt = ({ id: other }: NewTask) =>
    before.some((task) => task.id === other && task.after?.includes(id));
  const plan = now.map((task) =>
    awaitedIt(task) ? { ...task, after: [...(task.after ?? []), id] } : task,
  );
  const at = plan.findIndex((task) => later.some((one) => one.id === task.id));
  const after = gone.after?.filter((earlier) => plan.some((task) => task.id === earlier));
  return plan.toSpliced(at < 0 ? plan.length : at, 0, { ...gone, after });
}

/** Those of `wanted` that can land with no other open task, since each lands after its own. */
export function landable(wanted: TaskRow[], tasks: TaskRow[]): TaskRow[] {
  const isWanted = new Set(wanted.map(({ id }) => id));
  const inTheWay = new Set(
    tasks.filter(({ id, status }) => status !== "landed" && !isWanted.has(id)).map(({ id }) => id),
  );
  const free = wanted.filter(({ after }) => !after.some((id) => inTheWay.has(id)));
  return free.length === wanted.length ? wanted : landable(free, tasks);
}
