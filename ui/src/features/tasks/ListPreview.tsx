/** How typed or pasted text is read as tasks, shown before any is added. */

import { TriangleAlert } from "lucide-react";
import { useDeferredValue } from "react";
import { call } from "@/api/call";
import type { ListedTask, ListReading, Passage, ReadBy } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Select } from "@/components/Fields";
import { toast } from "@/components/Toasts";
import { plural } from "@/lib/format";

const SHOWN = 200;

const manners: Record<ReadBy, string> = {
  checkboxes: "A task for each checkbox",
  bullets: "A task for each bullet",
  headings: "A task for each heading",
  lines: "A task for each line",
  whole: "One task",
};

export const beginsAsList = (text: string) => /^\s*([-*+•]|\d+[.)]|#+)\s/.test(text);

const mayBeList = (text: string) => text.trim().includes("\n") || beginsAsList(text);

/** The reading of `text`, unless it is one plain line. */
export function useReading(text: string, by: ReadBy | null) {
  const settled = useDeferredValue(text);
  const enabled = mayBeList(settled);
  const list = { text: settled, by: by ?? undefined };
  const { data, error } = useRead("readTasks", list, { enabled, keep: true });
  return enabled && mayBeList(text) ? { reading: data, error } : { error: null };
}

export const newTasks = ({ tasks }: ListReading) => tasks.filter(({ known }) => !known).length;

/** Adds `text` as it was shown. */
export async function addText(text: string, chosen: ReadBy | null) {
  const by = mayBeList(text) ? (chosen ?? (await call("readTasks", { text })).by) : "whole";
  const { added, known } = await call("addTasks", { text, by, split: by !== "whole" });
  if (known.length === 0) return;
  const named = known.length > 5 ? `${known.slice(0, 5).join(", ")} and more` : known.join(", ");
  toast(`Added ${plural(added.length, "task")}`, `The backlog already had ${named}.`);
}

function Lines({ line, lastLine }: { line: number; lastLine: number }) {
  return (
    <span className="w-14 shrink-0 text-right text-muted text-sm tabular-nums">
      {line === lastLine ? line : `${line}–${lastLine}`}
    </span>
  );
}

function Task({ task }: { task: ListedTask }) {
  const { title, headings, known } = task;
  const retry = useAction("retryTask", { refreshes: ["backlog", "readTasks"] });
  return (
    <li className="flex items-baseline gap-3">
      <Lines {...task} />
      <span className={`min-w-0 grow wrap-anywhere ${known ? "text-muted" : ""}`}>
        {title}
        <span className="ml-2 text-muted text-sm">{headings.join(" › ")}</span>
      </span>
      {known && <Badge>{known.status === "dropped" ? "Dropped" : "Added before"}</Badge>}
      {known?.status === "dropped" && (
        <Button busy={retry.isPending} onClick={() => retry.mutate({ id: known.id })}>
          Bring it back
        </Button>
      )}
    </li>
  );
}

interface PassagesProps {
  title: string;
  passages: Passage[];
  /** The word before each note. */
  lead?: string;
}

function Passages({ title, passages, lead = "" }: PassagesProps) {
  if (passages.length === 0) return null;
  return (
    <div>
      <h3 className="font-medium text-soft text-sm">{title}</h3>
      <ul>
        {passages.slice(0, SHOWN).map((passage) => (
          <li key={passage.line} className="flex items-baseline gap-3 text-muted">
            <Lines {...passage} />
            <span className="min-w-0 grow truncate">{passage.text.slice(0, 300)}</span>
            <span className="max-w-[45%] shrink-0 truncate text-sm">
              {lead} {passage.note}
            </span>
          </li>
        ))}
        <More than={passages} />
      </ul>
    </div>
  );
}

function More({ than: all }: { than: unknown[] }) {
  return all.length > SHOWN && <li className="pl-17 text-muted">and {all.length - SHOWN} more</li>;
}

interface Props {
  reading: ListReading;
  onChoose(by: ReadBy): void;
}

export function ListPreview({ reading, onChoose }: Props) {
  const { by, doubt, choices, tasks, ordered, shared, skipped } = reading;
  const options = choices.map(
    ({ by, tasks }) => [by, by === "whole" ? manners[by] : `${manners[by]} (${tasks})`] as const,
  );
  return (
    <section aria-label="How it is read" className="card">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-3.5 py-2">
        <Select aria-label="Read as" options={options} value={by} onChange={onChoose} />
        {doubt ? (
          <p role="status" className="flex min-w-0 grow basis-64 gap-2 text-soft wrap-anywhere">
            <TriangleAlert className="mt-0.5 text-warn" />
            {doubt} Is this what you meant?
          </p>
        ) : (
          ordered && <p className="text-muted">Each builds on those before it.</p>
        )}
      </div>
      {by !== "whole" && (
        <div
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
          className="max-h-64 space-y-2 overflow-y-auto border-t px-3.5 py-2 -outline-offset-2"
        >
          <ul className="space-y-0.5">
            {tasks.length === 0 && <li className="text-muted">It has no open task.</li>}
            {tasks.slice(0, SHOWN).map((task) => (
              <Task key={task.line} task={task} />
            ))}
            <More than={tasks} />
          </ul>
          <Passages title="Given to every builder and auditor" lead="of" passages={shared} />
          <Passages title="Skipped" passages={skipped} />
        </div>
      )}
    </section>
  );
}
