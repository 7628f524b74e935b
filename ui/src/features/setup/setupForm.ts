/** What the first-run page holds. It stays, and stays in force, until it has been applied. */

import { useEffect } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { ApiError, InitPlan, ReadBy, RunStatus } from "@/api/generated";
import { toastError } from "@/components/Toasts";
import { offered } from "@/features/project/run";
import { showTab } from "@/features/project/view";
import { ceilingLabels } from "@/features/settings/LimitSettings";
import { limit, lines } from "@/features/settings/parse";
import { addText } from "@/features/tasks/ListPreview";
import { draft, emptyDraft, sendDraft } from "@/features/thread/draft";
import { draftStore } from "@/lib/drafts";
import { useStore } from "@/lib/store";
import { checkoutOffer, closeCheckoutOffer, wantsFirstCommit } from "./Repository";

export const ceilings = ["maxCostUsd", "maxRuntimeMinutes"] as const;
export type FieldName = "checks" | "sandbox" | (typeof ceilings)[number];

/** Each typed text, with the setting that it was typed over. */
type Form = Partial<Record<FieldName, { text: string; over: string }>>;

const CORRECT_IT = "Correct it on the set-up page.";

export const setupForm = draftStore<Form | null>("first-run", null);

/** How many tasks run at once, if what is typed there is a list of tasks and not one goal. */
export const listLanes = draftStore<number | null>("first-run-list", null);

/** How that list is read, once the user has chosen. */
export const listReadBy = draftStore<ReadBy | null>("first-run-read-by", null);

export const openSetup = () => setupForm.set(setupForm.get() ?? {});

/** How many tasks are waiting for the project to be set up. */
export const waitingTasks = ({ backlog }: RunStatus) => backlog?.counts.queued ?? 0;

function inForce(plan: InitPlan, name: FieldName): string {
  if (name === "sandbox") return plan.sandbox.on ? "on" : "off";
  return name === "checks" ? plan.checks.join("\n") : String(plan.limits[name] ?? "");
}

export function type(plan: InitPlan, name: FieldName, text: string) {
  setupForm.set({ ...setupForm.get(), [name]: { text, over: inForce(plan, name) } });
}

/** What a field shows. A setting that was changed elsewhere since is the user's later word. */
export function shown(form: Form | null, plan: InitPlan, name: FieldName): string {
  const [typed, present] = [form?.[name], inForce(plan, name)];
  if (typed?.over === present) return typed.text;
  return name === "checks" && !present && !typed ? plan.suggestedChecks.join("\n") : present;
}

/** A ceiling's field, as the api is asked to read or to store it. */
export const asTyped = (form: Form | null, plan: InitPlan, name: (typeof ceilings)[number]) => ({
  key: `limits.${name}`,
  value: limit(shown(form, plan, name)),
  label: ceilingLabels[name],
});

/** Rejects with the first ceiling that cannot be read. */
function readCeilings(form: Form | null, plan: InitPlan) {
  return Promise.all(ceilings.map((name) => call("readSetting", asTyped(form, plan, name)))).catch(
    (error: ApiError) => {
      throw { ...error, hint: CORRECT_IT };
    },
  );
}

/** Gives the project its team, and the settings that the page shows. */
export async function configure({ firstCommit = true } = {}) {
  const [form, plan] = [setupForm.get(), await call("initPlan", null)];
  const values = await readCeilings(form, plan);
  const checks = lines(shown(form, plan, "checks"));
  await call("init", {
    gitInit: true,
    firstCommit: firstCommit && wantsFirstCommit(plan),
    ...checkoutOffer(plan),
    checks,
  });
  closeCheckoutOffer();
  // So that checks which were cleared are not suggested again.
  const text = checks.join("\n");
  if (setupForm.get()) setupForm.set({ ...setupForm.get(), checks: { text, over: text } });
  const mode = shown(form, plan, "sandbox");
  if (mode !== inForce(plan, "sandbox"))
    await call("setConfig", { key: "sandbox.mode", value: mode });
  for (const [at, name] of ceilings.entries()) {
    if (values[at] !== plan.limits[name]) await call("setConfig", asTyped(form, plan, name));
  }
}

async function addList(lanes: number) {
  await call("setConfig", { key: "backlog.lanes", value: lanes });
  const { text } = draft.get();
  if (text.trim()) await addText(text, listReadBy.get());
  draft.set(emptyDraft);
  listLanes.set(null);
  listReadBy.set(null);
  showTab("Tasks");
}

/** Sets the project up as the page shows it. After a failure the page stays, with all that it held. */
export async function applySetup({ sendGoal = true } = {}) {
  await configure();
  const lanes = listLanes.get();
  if (lanes !== null) await addList(lanes);
  else if (sendGoal && draft.get().text.trim()) await sendDraft(false);
  setupForm.set(null);
}

/** Stands before whatever has tasks run. A goal that was typed for the own run stays a draft. */
export async function applySetupToTasks() {
  if (setupForm.get()) await applySetup({ sendGoal: false });
}

/**
 * With a team, work can also be started from a task's page, the tray, a phone or a terminal. None of
 * those knows the page, so its settings are saved as soon as it is out of sight.
 */
export function useSavedSetup({ hasTeam, trusted }: RunStatus, inSight: boolean) {
  const due = useStore(setupForm) !== null && hasTeam && trusted && !inSight;
  useEffect(() => {
    if (!due) return;
    const save = async () => {
      const plan = await call("initPlan", null);
      const form = setupForm.get();
      const readable = await readCeilings(form, plan).catch(() => undefined);
      if (form && plan.inGit && readable) await configure({ firstCommit: false });
    };
    save().catch(toastError);
  }, [due]);
}

/** Whether the first-run page stands in for the thread. Getting a team elsewhere does not end it. */
export function useNeedsSetup(run: RunStatus): boolean {
  const open = useStore(setupForm) !== null;
  const idle = run.status === "idle";
  const needed = onDesktop && run.trusted && idle && (open || offered(run, "set_up") !== undefined);
  useEffect(() => {
    if (!idle) setupForm.set(null);
  }, [idle]);
  return needed;
}
