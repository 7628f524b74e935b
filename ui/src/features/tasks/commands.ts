import { Plus } from "lucide-react";
import type { RunStatus } from "@/api/generated";
import { toastError } from "@/components/Toasts";
import { iconOf } from "@/features/actions/perform";
import type { Command } from "@/features/palette/commands";
import { offered } from "@/features/project/run";
import { showTab } from "@/features/project/view";
import { performOnBacklog, wantsNewTask } from "./backlog";

const add: Command = {
  label: "Add a task…",
  icon: Plus,
  run: () => [showTab("Tasks"), wantsNewTask.set(true)],
};

/** The backlog's part of the palette. */
export function taskCommands({ backlog, trusted }: RunStatus): Command[] {
  const controls = [
    offered(backlog, "start", "resume"),
    offered(backlog, "pause"),
    offered(backlog, "stop"),
  ]
    .filter((action) => action !== undefined)
    .map((action) => ({
      label: `${action.label} the tasks`,
      icon: iconOf(action),
      run: () => performOnBacklog(action).catch(toastError),
    }));
  return trusted ? [add, ...controls] : controls;
}
