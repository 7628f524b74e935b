import { AlarmClock, Archive, BookmarkPlus, FolderOpen, House, ShieldCheck } from "lucide-react";
import type { RunStatus } from "@/api/generated";
import { openFolder, openHome } from "@/api/navigation";
import { toastError } from "@/components/Toasts";
import { iconOf, usePerform } from "@/features/actions/perform";
import { startAction, stopActions } from "@/features/actions/placement";
import type { Command, CommandGroups } from "@/features/palette/commands";
import { taskCommands } from "@/features/tasks/commands";
import { hasOnlyTasks, isActive, isClosed, offered } from "./run";
import { tabsOf } from "./tabs";
import { showDialog, showTab } from "./view";

const checkpoint: Command = {
  label: "Make a checkpoint…",
  icon: BookmarkPlus,
  run: () => showDialog("checkpoint"),
};
const withStopTime: Command = {
  label: "Start with a stop time…",
  icon: AlarmClock,
  run: () => showDialog("start"),
};
const newRun: Command = { label: "New run…", icon: Archive, run: () => showDialog("newRun") };
const prove: Command = {
  label: "Prove a branch…",
  icon: ShieldCheck,
  run: () => showDialog("prove"),
};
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
  const perform = usePerform();
  const ownStart = hasOnlyTasks(run) ? undefined : startAction(run);
  const start = run.trusted ? ownStart : offered(run, "trust");
  // The tabs are listed already, and so is the way on.
  const further = stopActions(run).filter(
    ({ kind }) => kind !== "resume" && !kind.startsWith("open_"),
  );
  const controls = [start, offered(run, "pause"), offered(run, "stop"), ...further]
    .filter((action) => action !== undefined)
    .map((action) => ({
      label: action.label,
      icon: iconOf(action),
      run: () => perform.mutate(action),
    }));
  const dialogs = [
    start && !run.task && withStopTime,
    !isClosed(run) && !hasOnlyTasks(run) && checkpoint,
    !isActive(run) && !run.task && !hasOnlyTasks(run) && newRun,
    !run.task && prove,
  ].filter((command) => typeof command === "object");
  const places = tabsOf(run).map(({ name, icon, key }) => ({
    label: name,
    icon,
    key,
    run: () => showTab(name),
  }));
  return {
    // First, so that Enter in an empty palette neither starts nor stops anything.
    "Go to": [...places, ...elsewhere],
    Run: run.trusted ? [...controls, ...dialogs] : controls,
    ...(!run.task && { Tasks: taskCommands(run) }),
  };
}
