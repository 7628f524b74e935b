import {
  Bell,
  FileDiff,
  History,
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

/** The report comes first once a run has ended. */
export function firstTab({ status }: RunStatus): TabName {
  return ["completed", "paused", "stopped", "crashed"].includes(status) ? "Report" : "Thread";
}
