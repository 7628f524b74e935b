/** What each action of the core does in a window. */

import {
  Bell,
  CircleStop,
  FileLock,
  GitMerge,
  GitPullRequestArrow,
  History,
  type LucideIcon,
  MessagesSquare,
  Pause,
  Play,
  Reply,
  Settings,
  ShieldCheck,
  Stethoscope,
  Sun,
  Sunrise,
  Target,
  Terminal,
  Users,
  Wrench,
} from "lucide-react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { Action } from "@/api/generated";
import { useTask } from "@/api/queries";
import { closeToastOffering, toast } from "@/components/Toasts";
import { closeDialog, showDialog, showTab, type TabName, view } from "@/features/project/view";
import { openSetup } from "@/features/setup/setupForm";
import { plural } from "@/lib/format";
import { startOrAsk } from "./startRun";

interface Behaviour {
  icon: LucideIcon;
  run(): unknown;
  phone?: true;
}

const open = (tab: TabName) => () => showTab(tab);

function write() {
  showTab("Thread");
  requestAnimationFrame(() => document.querySelector<HTMLElement>("[data-message]")?.focus());
}

/** All at once, since the run goes on only when no ceiling holds it. */
async function raiseAndResume() {
  for (const action of (await call("status", null)).actions) {
    if (action.kind === "raise") await call("setConfig", { key: action.key, value: action.value });
  }
  await startOrAsk();
}

async function sync() {
  const { base, branch, merged, conflicts } = await call("sync", null);
  closeDialog();
  if (!merged) return toast(`${branch} has all of ${base} already`);
  const resolves =
    conflicts.length > 0 ? `The team resolves ${plural(conflicts.length, "conflict")}. ` : "";
  toast(`Merged ${base} into the run's branch`, `${resolves}The result is proved again.`);
}

function setUp() {
  openSetup();
  showTab("Thread");
}

const behaviours: Record<Action["kind"], Behaviour> = {
  start: { icon: Play, phone: true, run: startOrAsk },
  resume: { icon: Play, phone: true, run: startOrAsk },
  pause: { icon: Pause, phone: true, run: () => call("pause", null) },
  stop: { icon: CircleStop, phone: true, run: () => call("stop", null) },
  stay_awake: { icon: Sun, phone: true, run: () => call("stop", null) },
  raise: { icon: Play, run: raiseAndResume },
  // A fresh checkout is fixed on the trial's own card, which says what differs.
  add_to_setting: { icon: Wrench, phone: true, run: open("Tasks") },
  start_anyway: { icon: Play, phone: true, run: open("Tasks") },
  // A request is answered on its own card, where it can be read.
  approve: { icon: MessagesSquare, phone: true, run: open("Thread") },
  deny: { icon: MessagesSquare, phone: true, run: open("Thread") },
  reply: { icon: Reply, phone: true, run: write },
  write_goal: { icon: Target, phone: true, run: write },
  set_up: { icon: Wrench, run: setUp },
  trust: { icon: ShieldCheck, run: () => showDialog("trust") },
  log_in: { icon: Terminal, run: open("Team") },
  install: { icon: Terminal, run: open("Team") },
  land: { icon: GitMerge, run: () => showDialog("land") },
  sync: { icon: GitPullRequestArrow, phone: true, run: sync },
  sync_or_land_anyway: { icon: GitPullRequestArrow, phone: true, run: sync },
  review_edits: { icon: FileLock, run: () => view.set({ tab: view.get().tab, card: "held" }) },
  open_team: { icon: Users, run: open("Team") },
  open_report: { icon: Sunrise, phone: true, run: open("Report") },
  open_thread: { icon: MessagesSquare, phone: true, run: open("Thread") },
  open_notices: { icon: Bell, phone: true, run: open("Notices") },
  open_checkpoints: { icon: History, run: open("Checkpoints") },
  open_settings: { icon: Settings, run: open("Settings") },
  open_doctor: { icon: Stethoscope, run: () => view.set({ tab: "Settings", pane: "Health" }) },
};

export const iconOf = ({ kind }: Action) => behaviours[kind].icon;

/** The phone steers a run, and cannot change what a run may do. */
export const canPerform = ({ kind }: Action) => onDesktop || behaviours[kind].phone === true;

export function usePerform() {
  return useTask(
    async ({ kind }: Action) => {
      closeToastOffering(kind);
      await behaviours[kind].run();
    },
    { refreshes: ["status"] },
  );
}
