import { Plus, Sparkles } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { ReadBy } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { applySetupToTasks } from "@/features/setup/setupForm";
import { draftStore } from "@/lib/drafts";
import { useStore } from "@/lib/store";
import { wantsNewTask } from "./backlog";
import { addText, beginsAsList, ListPreview, newTasks, useReading } from "./ListPreview";

const typed = draftStore("new-tasks", "");

/** Emptied at once, so that the next task can be typed; what is refused is put back. */
async function withTyped(use: (text: string) => Promise<unknown>) {
  const text = typed.get();
  typed.set("");
  await use(text).catch((error) => {
    typed.set(text + typed.get());
    throw error;
  });
}

export function AddTasks({ mayPlan }: { mayPlan: boolean }) {
  const text = useStore(typed);
  const field = useRef<HTMLTextAreaElement>(null);
  const [chosen, setChosen] = useState<ReadBy | null>(null);
  const { reading, error } = useReading(text, chosen);
  const count = reading && reading.by !== "whole" ? newTasks(reading) : 1;
  const written = text.trim() !== "";
  const ready = written && count > 0;
  if (!written && chosen) setChosen(null);

  const add = useTask((by: ReadBy | null) => withTyped((text) => addText(text, by)), {
    inline: true,
    overlaps: true,
    refreshes: ["backlog"],
  });
  const plan = useTask(
    () => withTyped((text) => applySetupToTasks().then(() => call("planTasks", { text }))),
    {
      inline: true,
      refreshes: ["backlog"],
    },
  );
  const submit = () => {
    plan.reset();
    if (ready) add.mutate(chosen);
    field.current?.focus();
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: the text decides the height
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "auto";
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  const wanted = useStore(wantsNewTask);
  useEffect(() => {
    if (!wanted) return;
    // After the palette has given the focus back.
    requestAnimationFrame(() => field.current?.focus());
    wantsNewTask.set(false);
  }, [wanted]);

  // In a list or a longer text, Enter is the next line.
  const onKeyDown = (event: KeyboardEvent) => {
    if (!onDesktop || event.key !== "Enter" || event.nativeEvent.isComposing) return;
    const oneLine = !event.shiftKey && !text.includes("\n") && !beginsAsList(text);
    if (!oneLine && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    submit();
  };

  return (
    <div className="space-y-2">
      <form
        aria-label="Add tasks"
        className="flex flex-wrap items-end justify-end rounded-xl border border-edge bg-raised shadow-control has-[textarea:focus]:border-solid"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <textarea
          ref={field}
          aria-label="New task"
          rows={1}
          placeholder="Add a task, or paste a list"
          className={`block max-h-72 min-w-0 grow resize-none bg-transparent px-3.5 py-2.5 text-prose outline-none ${text.includes("\n") || text.length > 40 ? "basis-full" : "basis-32"}`}
          value={text}
          onChange={(event) => typed.set(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="flex gap-1.5 p-1.75 max-sm:p-1">
          {mayPlan && (
            <Button
              variant="ghost"
              icon={Sparkles}
              title="An agent studies the repository, and proposes tasks for this goal"
              disabled={!written && !plan.isPending}
              busy={plan.isPending}
              onClick={() => [add.reset(), plan.mutate()]}
            >
              Plan it for me
            </Button>
          )}
          <Button type="submit" icon={Plus} disabled={!ready}>
            {count > 1 ? `Add ${count} tasks` : "Add"}
          </Button>
        </div>
      </form>
      {reading && <ListPreview reading={reading} onChoose={setChosen} />}
      <ErrorNote error={add.error ?? plan.error ?? error} />
    </div>
  );
}
