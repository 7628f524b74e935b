import type { LucideIcon } from "lucide-react";

export interface Command {
  label: string;
  icon: LucideIcon;
  /** Tells it from another with the same label, and is searched too. */
  detail?: string;
  /** Runs it when pressed with the command key. */
  key?: string;
  run(): void;
}

/** Commands under their headings. */
export type CommandGroups = Record<string, Command[]>;
