import { Check, LoaderCircle, Pencil, Sparkles, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { NewTask, ProposedPlan } from "@/api/generated";
import { showInPlace } from "@/api/navigation";
import { useAction } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { Callout, ErrorNote } from "@/components/Callout";
import { ConfirmButton } from "@/components/ConfirmButton";
import { Dialog } from "@/components/Dialog";
import { Prose } from "@/components/Prose";
import { toastUndo } from "@/components/Toasts";
import { lines } from "@/features/settings/parse";
import { draftStore, useDraft } from "@/lib/drafts";
import { plural } from "@/lib/format";
import { putBack } from "./groups";
import { TaskFields } from "./TaskFields";

const titleOf = ({ text }: { text: string }) => text.trim().split("\n", 1)[0] ?? "";

function Discard({ plan: { id } }: { plan: ProposedPlan }) {
  return (
    <ConfirmButton
      question="Discard this plan?"
      consequence="No task is added. What the planner has spent still counts."
      yes="Discard"
      run={() => call("discardPlan", { id })}
    >
      Discard
    </ConfirmButton>
  );
}

interface EditProps {
  task: NewTask;
  /** Left out for the last task, which comes after all. */
  others?: NewTask[];
  onChange(task: NewTask): void;
  onClose(): void;
}

/** Each key goes straight into the plan's draft, so closing it loses nothing. */
function EditProposed({ task, others, onChange, onClose }: EditProps) {
  const [checks, setChecks] = useState(task.checks?.join("\n") ?? "");
  return (
    <Dialog size="medium" title="Edit the proposed task" onClose={onClose}>
      <TaskFields
        value={{ text: task.text, after: task.after ?? [], checks }}
        others={others?.map((other) => ({ id: other.id ?? "", title: titleOf(other), open: true }))}
        onChange={(form) => {
          setChecks(form.checks);
          onChange({
            ...task,
            ...form,
            checks: form.checks === checks ? task.checks : lines(form.checks),
          });
        }}
      />
      <div className="flex justify-end">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

function Proposal({ plan }: { plan: ProposedPlan }) {
  const [tasks, setTasks, discard] = useDraft(`plan ${plan.id}`, plan.tasks);
  const [editing, setEditing] = useState<number>();
  const approve = useAction("approvePlan", {
    inline: true,
    refreshes: ["backlog"],
    onSuccess: discard,
  });
  const last = tasks.length - 1;
  const remove = (gone: NewTask) => {
    const kept = tasks.filter((task) => task !== gone);
    setTasks(kept.map((task) => ({ ...task, after: task.after?.filter((id) => id !== gone.id) })));
    toastUndo(`Left out “${titleOf(gone)}”`, () => {
      const now = draftStore<NewTask[] | null>(`plan ${plan.id}`, null).get() ?? plan.tasks;
      setTasks(putBack(gone, tasks, now));
    });
  };
  const numberOf = (id: string) => tasks.findIndex((task) => task.id === id) + 1;
  const edited = editing === undefined ? undefined : tasks[editing];
  return (
    <section aria-label="The plan" className="overflow-hidden rounded-lg border border-accent/25">
      <div className="flex flex-wrap items-center justify-end gap-2 bg-accent-tint px-3.5 py-2.5">
        <div className="flex min-w-0 grow basis-64 gap-2.5">
          <Sparkles className="mt-0.5 text-accent" />
          <div className="min-w-0">
            <h3 className="line-clamp-2 font-medium wrap-anywhere">
              A plan for: {titleOf({ text: plan.goal })}
            </h3>
            <p className="text-soft">
              {onDesktop
                ? "Nothing is added or run until you approve it."
                : "Approve it on your computer."}
            </p>
          </div>
        </div>
        {onDesktop && <Discard plan={plan} />}
        {onDesktop && (
          <Button
            variant="primary"
            icon={Check}
            busy={approve.isPending}
            onClick={() => approve.mutate({ id: plan.id, tasks })}
          >
            Add {plural(tasks.length, "task")}
          </Button>
        )}
      </div>
      {approve.error && (
        <div className="p-2">
          <ErrorNote error={approve.error} />
        </div>
      )}
      <ol className="divide-y bg-raised">
        {tasks.map((task, index) => (
          <li key={task.id} className="flex items-start gap-2.5 py-2.5 pr-2 pl-3.5">
            <span className="w-4 shrink-0 text-center text-muted tabular-nums">{index + 1}</span>
            <div className="min-w-0 grow space-y-0.5 wrap-anywhere">
              <p className="font-medium">
                <Prose>{titleOf(task)}</Prose>
              </p>
              <p className="whitespace-pre-line text-soft empty:hidden">
                <Prose>{task.text.trim().slice(titleOf(task).length).trim()}</Prose>
              </p>
              {Boolean(task.after?.length) && (
                <p className="text-muted text-sm">
                  After {index === last ? "all the others" : task.after?.map(numberOf).join(", ")}
                </p>
              )}
              {task.checks?.map((check) => (
                <p key={check} className="text-sm text-warn">
                  Runs the check <code className="whitespace-pre-wrap text-ink">{check}</code>
                </p>
              ))}
            </div>
            {onDesktop && (
              <div className="-my-1 flex shrink-0">
                <IconButton
                  label={`Edit ${titleOf(task)}`}
                  icon={Pencil}
                  onClick={() => setEditing(index)}
                />
                <IconButton
                  label={`Leave out ${titleOf(task)}`}
                  icon={X}
                  disabled={index === last}
                  onClick={() => remove(task)}
                />
              </div>
            )}
          </li>
        ))}
      </ol>
      {edited && (
        <EditProposed
          task={edited}
          others={
            editing === last ? undefined : tasks.slice(0, last).filter((one) => one !== edited)
          }
          onChange={(changed) => setTasks(tasks.map((task) => (task === edited ? changed : task)))}
          onClose={() => setEditing(undefined)}
        />
      )}
    </section>
  );
}

export function PlanCard({ plan }: { plan: ProposedPlan }) {
  const { working, paused, tasks, path, reason, activity, goal } = plan;
  const resume = useAction("planTasks", { refreshes: ["backlog"] });
  if (tasks.length > 0) return <Proposal plan={plan} />;
  const actions = (
    <>
      {path && (
        <Button onClick={() => showInPlace(path, "Thread")}>
          {working || paused ? "Watch" : "Read why"}
        </Button>
      )}
      {onDesktop && <Discard plan={plan} />}
      {onDesktop && paused && (
        <Button
          variant="primary"
          busy={resume.isPending}
          onClick={() => resume.mutate({ text: goal })}
        >
          Plan now
        </Button>
      )}
    </>
  );
  return (
    <Callout
      role="status"
      tone={working ? "accent" : "warn"}
      icon={working ? LoaderCircle : TriangleAlert}
      title={`${working ? "Planning" : "There is no plan yet for"}: ${titleOf({ text: goal })}`}
      actions={actions}
    >
      <Prose>{reason ?? activity ?? "The planner waits for a lane."}</Prose>
    </Callout>
  );
}
