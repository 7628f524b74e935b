import * as Radix from "@radix-ui/react-dropdown-menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { IconButton } from "./Button";

interface Props {
  label: string;
  items: { label: string; icon: LucideIcon; run(): void }[];
}

/** The actions that are too rare for a button each. */
export function Menu({ label, items }: Props) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>
        <IconButton label={label} icon={Ellipsis} />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content align="end" sideOffset={4} className="floating rounded-lg p-1">
          {items.map(({ label, icon: Icon, run }) => (
            <Radix.Item
              key={label}
              onSelect={run}
              className="flex h-7 cursor-default items-center gap-2 rounded-md pr-4 pl-2 outline-none data-highlighted:bg-selected"
            >
              <Icon className="size-3.5 text-muted" />
              {label}
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
