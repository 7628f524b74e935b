import { Title } from "@radix-ui/react-dialog";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useState } from "react";
import { Modal } from "@/components/Dialog";
import { Keys } from "@/components/Layout";
import { useWorkspaceCommands } from "@/features/home/useWorkspaceCommands";
import { shortcut } from "@/lib/keys";
import type { CommandGroups } from "./commands";
import { rank } from "./rank";

export function Palette({ groups, onClose }: { groups: CommandGroups; onClose(): void }) {
  const [search, setSearch] = useState("");
  const all = { ...groups, Workspaces: useWorkspaceCommands() };
  const shown = search.trim() ? { Matches: rank(Object.values(all).flat(), search) } : all;
  const filled = Object.entries(shown).filter(([, commands]) => commands.length > 0);
  return (
    <Modal onClose={onClose} className="max-w-xl overflow-hidden">
      <Title className="sr-only">Command palette</Title>
      <Command label="Search commands" loop shouldFilter={false}>
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-muted" />
          <Command.Input
            value={search}
            onValueChange={setSearch}
            placeholder="Type a command or a workspace…"
            className="h-12 grow text-prose outline-none"
          />
        </div>
        <Command.List className="max-h-[min(26rem,60vh)] scroll-py-2 overflow-y-auto p-1.5">
          <Command.Empty className="py-8 text-center text-muted">Nothing matches.</Command.Empty>
          {filled.map(([heading, commands]) => (
            <Command.Group
              key={heading}
              value={heading}
              heading={<p className="px-2.5 pt-2 pb-1 text-muted text-sm">{heading}</p>}
            >
              {commands.map(({ label, icon: Icon, detail = "", key, run }) => (
                <Command.Item
                  key={label + detail}
                  value={`${label} ${detail}`}
                  onSelect={() => {
                    onClose();
                    run();
                  }}
                  className="flex h-8 items-center gap-2.5 whitespace-nowrap rounded-md px-2.5 aria-selected:bg-selected"
                >
                  <Icon className="text-muted" />
                  {label}
                  <span className="grow truncate text-muted text-sm">{detail}</span>
                  {key && <Keys>{shortcut(key.toUpperCase())}</Keys>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
