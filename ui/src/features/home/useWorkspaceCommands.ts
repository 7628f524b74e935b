import { Folder } from "lucide-react";
import { pageProject } from "@/api/call";
import { openProject } from "@/api/navigation";
import { useRead } from "@/api/queries";
import { toastError } from "@/components/Toasts";
import type { Command } from "@/features/palette/commands";

/** A command that opens each of the other workspaces. */
export function useWorkspaceCommands(): Command[] {
  const { data = [] } = useRead("workspaces", null);
  return data
    .filter(({ path, missing }) => !missing && path !== pageProject)
    .map(({ name, path }) => ({
      label: name,
      detail: path,
      icon: Folder,
      run: () => openProject(path).catch(toastError),
    }));
}
