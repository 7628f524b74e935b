import type { TaskDetails, TaskRow } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { lines } from "@/features/settings/parse";
import { useDraft } from "@/lib/drafts";
import { TaskFields, type TaskForm } from "./TaskFields";

interface Props {
  tasks: TaskRow[];
  onClose(): void;
}

function Editing({ task, tasks, onClose }: Props & { task: TaskDetails }) {
  const { id, path, status } = task;
  const stored: TaskForm = { text: task.text, after: task.after, checks: task.checks.join("\n") };
  const [form, setForm, discard, changed] = useDraft(`task ${id}`, stored);
  const save = useAction("editTask", {
    inline: true,
    refreshes: ["backlog"],
    onSuccess: () => [discard(), onClose()],
  });
  const others = tasks
    .filter((other) => other.id !== id)
    .map((other) => ({ ...other, open: !path && !["landed", "dropped"].includes(other.status) }));
  const consequence =
    status === "completed"
      ? "A new text or new checks reopen it, and it is proved again."
      : "It has begun, so its team is told of a new text or new checks.";
  const around = [task.headings.join(" › "), task.shared].filter(Boolean).join("\n\n");
  // A check that spans lines would not survive being read back from the field.
  const checks = form.checks === stored.checks ? undefined : lines(form.checks);
  return (
    <Dialog
      size="medium"
      title="Edit the task"
      description={path ? consequence : undefined}
      onClose={onClose}
      draft={{ changed, discard }}
      error={save.error}
      confirm={{
        label: "Save",
        busy: save.isPending,
        run: () => save.mutate({ id, text: form.text, after: form.after, checks }),
      }}
    >
      <TaskFields value={form} onChange={setForm} others={others} />
      {around && (
        <details>
          <summary className="text-soft">What its team is also given, from the list</summary>
          <p className="mt-1 whitespace-pre-wrap text-muted wrap-anywhere">{around}</p>
        </details>
      )}
    </Dialog>
  );
}

export function EditTaskDialog({ id, ...props }: Props & { id: string }) {
  const { data, error } = useRead("task", { id }, { once: true });
  if (error) return <Dialog title="Edit the task" error={error} onClose={props.onClose} />;
  return data && <Editing task={data} {...props} />;
}
