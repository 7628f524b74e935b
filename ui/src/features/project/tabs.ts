import {
  Bell,
  FileDiff,
  History,
  ListChecks,
  type LucideIcon,
  MessagesSquare,
  Rss,
  Settings,
  Sunrise,
  Target,
  Users,
} from "lucide-react";
import type { ComponentType } from "react";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { isOpen } from "@/features/tasks/backlog";
import { ThreadTab } from "@/features/thread/ThreadTab";
import { lazyNamed } from "@/lib/lazy";
import type { TabName } from "./view";

interface Tab {
  name: TabName;
  icon: LucideIcon;
  Panel: ComponentType<{ run: RunStatus }>;
  phone?: true;
  /** It runs git, so a folder that is open read-only cannot show it. */
  needsTrust?: true;
}

const all: Tab[] = [
  {
    name: "Tasks",
    icon: ListChecks,
    phone: true,
    Panel: lazyNamed("TasksTab", () => import("../tasks/TasksTab")),
  },
  { name: "Thread", icon: MessagesSquare, phone: true, Panel: ThreadTab },
  {
    name: "Report",
    icon: Sunrise,
    phone: true,
    Panel: lazyNamed("ReportTab", () => import("../report/ReportTab")),
  },
  {
    name: "Changes",
    icon: FileDiff,
    phone: true,
    needsTrust: true,
    Panel: lazyNamed("ChangesTab", () => import("../changes/ChangesTab")),
  },
  {
    name: "Checkpoints",
    icon: History,
    needsTrust: true,
    Panel: lazyNamed("CheckpointsTab", () => import("../checkpoints/CheckpointsTab")),
  },
  { name: "Feed", icon: Rss, Panel: lazyNamed("FeedTab", () => import("../feed/FeedTab")) },
  {
    name: "Notices",
    icon: Bell,
    phone: true,
    Panel: lazyNamed("NoticesTab", () => import("../notices/NoticesTab")),
  },
  { name: "Goal", icon: Target, Panel: lazyNamed("GoalTab", () => import("../goal/GoalTab")) },
  { name: "Team", icon: Users, Panel: lazyNamed("TeamTab", () => import("../team/TeamTab")) },
  {
    name: "Settings",
    icon: Settings,
    Panel: lazyNamed("SettingsTab", () => import("../settings/SettingsTab")),
  },
];

export const tabs = all.filter((tab) => onDesktop || tab.phone);

/** A task has its project's team and settings, and one goal for good. */
const PROJECTS_OWN: TabName[] = ["Tasks", "Goal", "Team", "Settings"];

export function tabsOf({ task }: RunStatus): Tab[] {
  return task ? tabs.filter(({ name }) => !PROJECTS_OWN.includes(name)) : tabs;
}

/** The one that the page was opened on; else open tasks come first, and the report once a run has ended. */
export function firstTab(run: RunStatus): TabName {
  const asked = new URLSearchParams(location.search).get("tab");
  const named = tabsOf(run).find(({ name }) => name === asked);
  if (named) return named.name;
  if (run.backlog && (isOpen(run.backlog) || !run.startedAt)) return "Tasks";
  return ["completed", "paused", "stopped", "crashed"].includes(run.status) ? "Report" : "Thread";
}
