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
  ShieldOff,
  Stethoscope,
  Sun,
  Sunrise,
  Target,
  Terminal,
  Users,
  Wrench,
} from "lucide-react";
import { call, type Offer, pageProject } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { Action, BacklogStart, RetryTask, StartRequest } from "@/api/generated";
import { showInPlace } from "@/api/navigation";
import { useTask } from "@/api/queries";
import { closeToastOffering, toast } from "@/components/Toasts";
import { closeDialog, showDialog, showTab, type TabName, view } from "@/features/project/view";
import { openSetup } from "@/features/setup/setupForm";
import { startBacklogOrAsk } from "@/features/tasks/backlog";
import { plural } from "@/lib/format";
import { startAgain, startOrAsk } from "./startRun";

interface Behaviour {
  icon: LucideIcon;
  run(offer: Offer): unknown;
  phone?: true;
}

/** The folder of the run that an action is for. */
const runOf = ({ origin }: Offer) => origin?.project ?? pageProject;

const open = (tab: TabName) => (offer: Offer) => {
  const run = runOf(offer);
  return run && run !== pageProject ? showInPlace(run, tab) : showTab(tab);
};

const tell = (name: "pause" | "stop") => (offer: Offer) => call(name, null, runOf(offer));

function write(offer: Offer) {
  open("Thread")(offer);
  requestAnimationFrame(() => document.querySelector<HTMLElement>("[data-message]")?.focus());
}

async function start(offer: Offer) {
  const { origin } = offer;
  if (origin?.name === "startBacklog") await startBacklogOrAsk(origin.argument as BacklogStart);
  else if (origin?.name === "start")
    await startAgain(origin.argument as StartRequest, runOf(offer));
  else await startOrAsk();
}

/** Raises the ceiling that it names, and goes on with the start that this refused, if it was one. */
async function raise(offer: Offer) {
  const [{ origin }, run] = [offer, runOf(offer)];
  const resumesRun = !origin || origin.name === "start";
  // All of a run's at once, since it goes on only when no ceiling holds it.
  const others = resumesRun ? (await call("status", null, run)).actions : [];
  for (const action of [...others, offer]) {
    if (action.kind !== "raise") continue;
    await call("setConfig", { key: action.key, value: action.value }, run);
  }
  if (resumesRun || origin.name === "startBacklog") {
    if (origin) closeDialog();
    await start(offer);
  } else if (origin.name === "retryTask") {
    await call("retryTask", origin.argument as RetryTask, run);
  } else {
    toast("The ceiling is raised", "Now try again.");
  }
}

async function goWithoutSandbox() {
  await call("turnOffSandbox", null);
  toast("The sandbox is off for this project", "Agents can now read and write all that you can.");
  const { reason } = await call("status", null);
  await (reason?.stop === "no_sandbox" ? startOrAsk() : startBacklogOrAsk({ keepTime: true }));
}

async function sync(offer: Offer) {
  const { base, branch, merged, conflicts } = await call("sync", null, runOf(offer));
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
  start: { icon: Play, phone: true, run: start },
  resume: { icon: Play, phone: true, run: start },
  pause: { icon: Pause, phone: true, run: tell("pause") },
  stop: { icon: CircleStop, phone: true, run: tell("stop") },
  stay_awake: { icon: Sun, phone: true, run: tell("stop") },
  raise: { icon: Play, run: raise },
  // These are done on a task's own row.
  land_all: { icon: GitMerge, run: open("Tasks") },
  undo: { icon: History, run: open("Tasks") },
  retry: { icon: Play, run: open("Tasks") },
  start_over: { icon: Play, run: open("Tasks") },
  edit: { icon: Wrench, run: open("Tasks") },
  move: { icon: Wrench, run: open("Tasks") },
  drop: { icon: Wrench, run: open("Tasks") },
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
  fix_sandbox: { icon: Terminal, phone: true, run: open("Thread") },
  turn_off_sandbox: { icon: ShieldOff, phone: true, run: goWithoutSandbox },
  allow: { icon: ShieldCheck, phone: true, run: open("Tasks") },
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
    async (offer: Offer) => {
      closeToastOffering(offer.kind);
      await behaviours[offer.kind].run(offer);
    },
    { refreshes: ["status", "backlog"] },
  );
}
