import type { Span } from "@/api/generated";
import { createStore } from "@/lib/store";

export type TabName =
  | "Tasks"
  | "Thread"
  | "Report"
  | "Changes"
  | "Checkpoints"
  | "Feed"
  | "Notices"
  | "Goal"
  | "Team"
  | "Settings";

interface View {
  /** `null` until one is chosen. */
  tab: TabName | null;
  /** The turn that Changes opens on, instead of the whole run. */
  turn?: string;
  /** The marked place that Changes has stepped to. */
  mark?: number;
  /** The pane that Settings opens on. */
  pane?: string;
  /** The card that is shown, or the start of its key, when several need the user. */
  card?: string;
  dialog?:
    | "trust"
    | "start"
    | "startBacklog"
    | "land"
    | "pullRequest"
    | "checkpoint"
    | "newRun"
    | "prove";
}

/** What a project's window shows. Any part of it can lead to any other. */
export const view = createStore<View>({ tab: null });

export function showTab(tab: TabName) {
  // A setting is saved when its field is left, and a field that is removed is never left.
  if (tab !== view.get().tab)
    document.querySelector<HTMLElement>("input:focus, textarea:focus")?.blur();
  view.set({ tab });
}

export const showTurn = (turn: Span) => view.set({ tab: "Changes", turn: turn.id });
export const showMark = (mark: number) => view.set({ tab: "Changes", mark });
export const showDialog = (dialog: View["dialog"]) => view.set({ ...view.get(), dialog });
export const closeDialog = () => showDialog(undefined);
