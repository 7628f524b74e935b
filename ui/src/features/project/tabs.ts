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
import { Loading } from "@/components/States";
import { isOpen } from "@/features/tasks/backlog";
import { preloadThread, ThreadTab } from "@/features/thread/ThreadTab";
import { lazyNamed, type Preloadable } from "@/lib/lazy";
import { hasOnlyTasks, isActive } from "./run";
import type { TabName } from "./view";

export interface Tab {
  name: TabName;
  icon: LucideIcon;
  /** With the command key, it leads here. */
  key: string;
  Panel: ComponentType<{ run: RunStatus }> & Preloadable;
  phone?: true;
  /** It runs git, so a folder that is open read-only cannot show it. */
  needsTrust?: true;
}

const projects: Tab[] = [
  {
    name: "Tasks",
    icon: ListChecks,
    key: "t",
    phone: true,
    Panel: lazyNamed("TasksTab", () => import("../tasks/TasksTab"), Loading),
  },
  {
    name: "Notices",
    icon: Bell,
    key: "6",
    phone: true,
    Panel: lazyNamed("NoticesTab", () => import("../notices/NoticesTab"), Loading),
  },
  {
    name: "Team",
    icon: Users,
    key: "8",
    Panel: lazyNamed("TeamTab", () => import("../team/TeamTab"), Loading),
  },
  {
    name: "Settings",
    icon: Settings,
    key: "9",
    Panel: lazyNamed("SettingsTab", () => import("../settings/SettingsTab"), Loading),
  },
];

const runs: Tab[] = [
  {
    name: "Thread",
    icon: MessagesSquare,
    key: "1",
    phone: true,
    Panel: Object.assign(ThreadTab, { preload: preloadThread }),
  },
  {
    name: "Report",
    icon: Sunrise,
    key: "2",
    phone: true,
    Panel: lazyNamed("ReportTab", () => import("../report/ReportTab"), Loading),
  },
  {
    name: "Changes",
    icon: FileDiff,
    key: "3",
    phone: true,
    needsTrust: true,
    Panel: lazyNamed("ChangesTab", () => import("../changes/ChangesTab"), Loading),
  },
  {
    name: "Checkpoints",
    icon: History,
    key: "4",
    needsTrust: true,
    Panel: lazyNamed("CheckpointsTab", () => import("../checkpoints/CheckpointsTab"), Loading),
  },
  {
    name: "Feed",
    icon: Rss,
    key: "5",
    Panel: lazyNamed("FeedTab", () => import("../feed/FeedTab"), Loading),
  },
  {
    name: "Goal",
    icon: Target,
    key: "7",
    Panel: lazyNamed("GoalTab", () => import("../goal/GoalTab"), Loading),
  },
];

const among = (tabs: Tab[], names?: TabName[]) =>
  tabs.filter(({ name, phone }) => (onDesktop || phone) && (!names || names.includes(name)));

/** The tabs in their groups: the project's, and those of the one run that the page shows. */
export function tabGroups(run: RunStatus): { project: Tab[]; run: Tab[] } {
  if (run.task) {
    // A task has its project's team and settings, and one goal for good.
    const own = among(
      [...runs, ...projects],
      ["Thread", "Report", "Changes", "Checkpoints", "Feed", "Notices"],
    );
    return { project: [], run: own };
  }
  if (hasOnlyTasks(run)) {
    return { project: among(projects), run: among(runs, ["Thread", "Goal"]) };
  }
  return { project: among(projects), run: among(runs) };
}

export const tabsOf = (run: RunStatus): Tab[] => Object.values(tabGroups(run)).flat();

/** Whether the header on `tab` speaks of all tasks, and not of the run in the user's checkout. */
export function isAboutTasks(run: RunStatus, tab: TabName): boolean {
  if (run.task) return false;
  if (tab === "Tasks" || hasOnlyTasks(run)) return true;
  const isProjects = projects.some(({ name }) => name === tab);
  return isProjects && run.backlog !== undefined && isOpen(run.backlog) && !isActive(run);
}

/** The one that the page's address names; else the tasks, unless there is only a run to show. */
export function firstTab(run: RunStatus): TabName {
  const asked = new URLSearchParams(location.search).get("tab");
  const named = tabsOf(run).find(({ name }) => name === asked);
  if (named) return named.name;
  if (run.backlog && (isOpen(run.backlog) || !run.startedAt)) return "Tasks";
  return ["completed", "paused", "stopped", "crashed"].includes(run.status) ? "Report" : "Thread";
}
