/** What the first-run page holds. It stays, and stays in force, until it has been applied. */

import { useEffect } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { ApiError, InitPlan, RunStatus } from "@/api/generated";
import { offered } from "@/features/project/run";
import { showTab } from "@/features/project/view";
import { ceilingLabels } from "@/features/settings/LimitSettings";
import { limit, lines } from "@/features/settings/parse";
import { draft, emptyDraft, sendDraft } from "@/features/thread/draft";
import { draftStore } from "@/lib/drafts";
import { useStore } from "@/lib/store";
import { offers } from "./Repository";

export const ceilings = ["maxCostUsd", "maxRuntimeMinutes"] as const;
export type FieldName = "checks" | "sandbox" | (typeof ceilings)[number];

/** Each typed text, with the setting that it was typed over. */
type Form = Partial<Record<FieldName, { text: string; over: string }>>;

const CORRECT_IT = "Correct it on the set-up page.";

export const setupForm = draftStore<Form | null>("first-run", null);

/** How many tasks run at once, if what is typed there is a list of tasks and not one goal. */
export const listLanes = draftStore<number | null>("first-run-list", null);

export const openSetup = () => setupForm.set(setupForm.get() ?? {});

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
  return name === "checks" && !present ? plan.suggestedChecks.join("\n") : present;
}

export function mistake(form: Form | null, plan: InitPlan): ApiError | undefined {
  const values = ceilings.map((name) => limit(shown(form, plan, name)));
  if (values.every((value) => value === null || (typeof value === "number" && value >= 0))) return;
  const message = "A ceiling must be a number of 0 or more, or empty for no limit.";
  return { kind: "invalid", message, hint: CORRECT_IT };
}

/** Gives the project its team, and the settings that the page shows. */
export async function configure() {
  const [form, plan] = [setupForm.get(), await call("initPlan", null)];
  const refusal = mistake(form, plan);
  if (refusal) throw refusal;
  await call("init", {
    gitInit: true,
    ...offers(plan),
    checks: lines(shown(form, plan, "checks")),
  });
  const mode = shown(form, plan, "sandbox");
  if (mode !== inForce(plan, "sandbox"))
    await call("setConfig", { key: "sandbox.mode", value: mode });
  for (const name of ceilings) {
    const value = limit(shown(form, plan, name));
    if (value === plan.limits[name]) continue;
    await call("setConfig", { key: `limits.${name}`, value }).catch((error: ApiError) => {
      throw { ...error, message: `${ceilingLabels[name]}: ${error.message}`, hint: CORRECT_IT };
    });
  }
}

async function addList(lanes: number, maxCostUsd: number | null) {
  await call("setConfig", { key: "backlog.lanes", value: lanes });
  await call("setConfig", { key: "backlog.maxCostUsd", value: maxCostUsd });
  const { text } = draft.get();
  if (text.trim()) {
    // Someone who was asked for a list may well give plain lines.
    const isList = (await call("splitTasks", { text })).length > 0;
    await call("addTasks", { text: isList ? text : text.replace(/^(?=\S)/gm, "- "), split: true });
  }
  draft.set(emptyDraft);
  listLanes.set(null);
  showTab("Tasks");
}

/** Sets the project up as the page shows it. After a failure the page stays, with all that it held. */
export async function applySetup() {
  await configure();
  const lanes = listLanes.get();
  if (lanes !== null) await addList(lanes, (await call("initPlan", null)).limits.maxCostUsd);
  else if (draft.get().text.trim()) await sendDraft(false);
  setupForm.set(null);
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
