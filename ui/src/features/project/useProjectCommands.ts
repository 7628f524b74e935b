import {
  AlarmClock,
  Archive,
  BookmarkPlus,
  FolderOpen,
  GitMerge,
  House,
  ShieldCheck,
} from "lucide-react";
import type { RunStatus } from "@/api/generated";
import { openFolder, openHome } from "@/api/navigation";
import { toastError } from "@/components/Toasts";
import type { Command, CommandGroups } from "@/features/palette/commands";
import { tabs } from "./tabs";
import { isActive, useRunControls } from "./useRunControls";
import { showDialog, showTab } from "./view";

const trust: Command = {
  label: "Trust this folder…",
  icon: ShieldCheck,
  run: () => showDialog("trust"),
};
const checkpoint: Command = {
  label: "Make a checkpoint…",
  icon: BookmarkPlus,
  run: () => showDialog("checkpoint"),
};
const atRest: Command[] = [
  { label: "Start with a stop time…", icon: AlarmClock, run: () => showDialog("start") },
  { label: "Land the work…", icon: GitMerge, run: () => showDialog("land") },
  { label: "New run…", icon: Archive, run: () => showDialog("newRun") },
];
const elsewhere: Command[] = [
  { label: "All workspaces", icon: House, key: "0", run: () => openHome().catch(toastError) },
  {
    label: "Open a folder…",
    icon: FolderOpen,
    key: "o",
    run: () => openFolder().catch(toastError),
  },
];

export function useProjectCommands(run: RunStatus): CommandGroups {
  const controls = Object.values(useRunControls(run));
  const places = tabs.map(({ name, icon }, index) => ({
    label: name,
    icon,
    key: String(index + 1),
    run: () => showTab(name),
  }));
  return {
    // First, so that Enter in an empty palette neither starts nor stops anything.
    "Go to": [...places, ...elsewhere],
    Run: run.trusted ? [...controls, checkpoint, ...(isActive(run) ? [] : atRest)] : [trust],
  };
}
