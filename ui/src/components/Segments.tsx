import * as Tabs from "@radix-ui/react-tabs";
import type { ReactNode } from "react";

interface Props {
  label: string;
  /** Each pane under its tab's name. */
  panes: Record<string, ReactNode>;
  /** The pane to open on, in place of the first. */
  initial?: string;
}

/** A row of small tabs over their panes. */
export function Segments({ label, panes, initial = "" }: Props) {
  const names = Object.keys(panes);
  // Radix builds ids from the values, and a space in an id would leave its pane without a name.
  return (
    <Tabs.Root
      defaultValue={String(Math.max(0, names.indexOf(initial)))}
      className="flex min-h-0 grow flex-col"
    >
      <Tabs.List
        aria-label={label}
        className="flex h-11 shrink-0 items-center gap-1 overflow-x-auto border-b px-4"
      >
        {names.map((name, index) => (
          <Tabs.Trigger
            key={name}
            value={String(index)}
            className="h-7 shrink-0 rounded-md px-2.5 font-medium text-muted hover:text-ink aria-selected:bg-hover aria-selected:text-ink"
          >
            {name}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {names.map((name, index) => (
        <Tabs.Content key={name} value={String(index)} tabIndex={-1} className="pane">
          {panes[name]}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
