import { X } from "lucide-react";
import { IconButton } from "@/components/Button";
import { Field, Select, TextArea } from "@/components/Fields";
import { submitOnCommandEnter } from "@/lib/keys";

/** A task as it is being edited. `checks` has one on each line. */
export interface TaskForm {
  text: string;
  after: string[];
  checks: string;
}

interface Props {
  value: TaskForm;
  onChange(value: TaskForm): void;
  /** Every other task. It can be put after those that are `open`. */
  others?: { id: string; title: string; open: boolean }[];
}

export function TaskFields({ value, onChange, others }: Props) {
  const { text, after, checks } = value;
  const offered = others?.filter(({ id, open }) => open && !after.includes(id)) ?? [];
  const titleOf = (id: string) => others?.find((other) => other.id === id)?.title ?? id;
  return (
    <>
      <Field
        label="Task"
        hint="The first line is its title. List what the proof must show under “Done when:”."
      >
        {(id) => (
          <TextArea
            id={id}
            rows={5}
            className="text-prose"
            value={text}
            onChange={(event) => onChange({ ...value, text: event.target.value })}
            onKeyDown={submitOnCommandEnter}
          />
        )}
      </Field>
      {others && after.length + offered.length > 0 && (
        <Field
          label="Comes after"
          hint="It starts from the proved work of these, and lands after them."
        >
          {(field) => (
            <div className="flex flex-wrap items-center gap-1.5">
              {after.map((id) => (
                <span key={id} className="flex max-w-full items-center rounded-md bg-hover pl-2.5">
                  <span className="truncate">{titleOf(id)}</span>
                  <IconButton
                    label={`Not after ${titleOf(id)}`}
                    icon={X}
                    onClick={() => onChange({ ...value, after: after.filter((one) => one !== id) })}
                  />
                </span>
              ))}
              <Select
                id={field}
                className="w-44"
                disabled={offered.length === 0}
                options={[
                  ["", "Choose a task…"],
                  ...offered.map(({ id, title }) => [id, title] as const),
                ]}
                value=""
                onChange={(id) => id && onChange({ ...value, after: [...after, id] })}
              />
            </div>
          )}
        </Field>
      )}
      <Field
        label="Its own checks"
        hint="One command on each line. They run besides the project's."
      >
        {(id) => (
          <TextArea
            id={id}
            rows={2}
            spellCheck={false}
            className="font-mono text-sm/5"
            placeholder="None"
            value={checks}
            onChange={(event) => onChange({ ...value, checks: event.target.value })}
            onKeyDown={submitOnCommandEnter}
          />
        )}
      </Field>
    </>
  );
}
