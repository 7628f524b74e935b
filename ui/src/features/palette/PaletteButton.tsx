import { Search } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/Button";
import { Keys } from "@/components/Layout";
import { shortcut, useShortcuts } from "@/lib/keys";
import { lazyNamed } from "@/lib/lazy";
import type { CommandGroups } from "./commands";

const Palette = lazyNamed("Palette", () => import("./Palette"));

/** Opens the palette, and binds the shortcuts of its commands. */
export function PaletteButton({ groups }: { groups: CommandGroups }) {
  const [open, setOpen] = useState(false);
  const commands = Object.values(groups).flat();
  useShortcuts((key) =>
    key === "k" ? () => setOpen(true) : commands.find((command) => command.key === key)?.run,
  );
  return (
    <>
      <Button variant="ghost" icon={Search} className="gap-2.5" onClick={() => setOpen(true)}>
        <span className="grow text-left">Commands</span>
        <Keys>{shortcut("K")}</Keys>
      </Button>
      {open && <Palette groups={groups} onClose={() => setOpen(false)} />}
    </>
  );
}
