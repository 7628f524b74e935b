import { Play } from "lucide-react";
import { useEffect } from "react";
import type { InitPlan, RunStatus } from "@/api/generated";
import { useRead, useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { FieldRow, Input, Switch, TextArea } from "@/components/Fields";
import { Page, Rows, Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { Loaded } from "@/components/States";
import { plannedStop } from "@/features/actions/plannedStop";
import { startOrAsk } from "@/features/actions/startRun";
import { drafts } from "@/features/goal/drafts";
import { StopTimeField } from "@/features/project/StopTimeField";
import { ceilingLabels } from "@/features/settings/LimitSettings";
import { SandboxFault, sandboxHint } from "@/features/settings/SandboxSettings";
import { ListPreview, useReading } from "@/features/tasks/ListPreview";
import { LanesField } from "@/features/tasks/StartBacklogDialog";
import { Rehearsal } from "@/features/team/Rehearsal";
import { draft, editDraft } from "@/features/thread/draft";
import { plural } from "@/lib/format";
import { useStore } from "@/lib/store";
import { Agents } from "./Agents";
import { FirstCommit, FreshCheckout } from "./Repository";
import {
  applySetup,
  asTyped,
  ceilings,
  configure,
  type FieldName,
  listLanes,
  listReadBy,
  openSetup,
  setupForm,
  shown,
  type,
  waitingTasks,
} from "./setupForm";

/** What is wrong with a typed ceiling, and why nothing could start with it. */
function useCeiling(plan: InitPlan, name: (typeof ceilings)[number]) {
  const { data, error } = useRead("readSetting", asTyped(useStore(setupForm), plan, name));
  const none = data === 0 ? `${ceilingLabels[name]} is 0, so nothing could start.` : undefined;
  return { mistyped: error?.message, none };
}

function Finish({ plan, waiting }: { plan: InitPlan; waiting: number }) {
  const [cost, time] = [useCeiling(plan, "maxCostUsd"), useCeiling(plan, "maxRuntimeMinutes")];
  const mistyped = cost.mistyped ?? time.mistyped;
  const goal = useStore(draft).text + (useStore(drafts.goal)?.text ?? "");
  const list = useStore(listLanes) !== null;
  const readiness = useRead("readiness", null, { fresh: true });
  const setUp = useTask((start: boolean) => (start ? startOrAsk() : applySetup()), {
    refreshes: ["status"],
  });
  const obstacle =
    mistyped ??
    cost.none ??
    time.none ??
    readiness.data?.blockers[0]?.message ??
    ((list ? waiting > 0 : plan.hasGoal) || goal.trim()
      ? undefined
      : `Write the ${list ? "tasks" : "goal"} first.`);
  return (
    <div className="flex items-center justify-end gap-2">
      <p role="status" className="grow text-muted">
        <Prose>{obstacle ?? (readiness.isPending ? "Looking at the agents…" : "")}</Prose>
      </p>
      <Button disabled={setUp.isPending || Boolean(mistyped)} onClick={() => setUp.mutate(false)}>
        Set up without starting
      </Button>
      <Button
        variant="primary"
        icon={Play}
        disabled={Boolean(obstacle) || readiness.isPending}
        busy={setUp.isPending}
        onClick={() => setUp.mutate(true)}
      >
        Start
      </Button>
    </div>
  );
}

function Work({ hasGoal, waiting }: { hasGoal: boolean; waiting: number }) {
  // It is the composer's draft, so it is still there if a later step fails.
  const { text } = useStore(draft);
  const list = useStore(listLanes) !== null;
  const { reading } = useReading(list ? text : "", useStore(listReadBy));
  const goalHint = hasGoal
    ? "The project has one. What you write here is added to it."
    : "What should be true in the morning, and how to tell.";
  const choice = (label: string, lanes: number | null) => (
    <Button
      variant={list === (lanes !== null) ? "secondary" : "ghost"}
      aria-pressed={list === (lanes !== null)}
      onClick={() => listLanes.set(lanes)}
    >
      {label}
    </Button>
  );
  return (
    <Section
      title={list ? "3. Tasks" : "3. Goal"}
      hint={
        list
          ? `${waiting > 0 ? `${plural(waiting, "task is", "tasks are")} waiting already. Add more, one` : "One"} on each line, with notes indented below. Each is proved on a branch of its own.`
          : goalHint
      }
      actions={
        <div className="flex gap-0.5 rounded-lg bg-hover p-0.5">
          {choice("One goal", null)}
          {choice("A list of tasks", 2)}
        </div>
      }
    >
      <TextArea
        data-message
        aria-label={list ? "Tasks" : "Goal"}
        rows={5}
        className="text-prose"
        placeholder={
          list
            ? "- Add CSV export to the orders page\n- Fix the flaky login test"
            : "Add CSV export to the orders page, with tests."
        }
        value={text}
        onChange={(event) => editDraft({ text: event.target.value })}
      />
      {reading && <ListPreview reading={reading} onChoose={listReadBy.set} />}
    </Section>
  );
}

function Steps({ plan, waiting }: { plan: InitPlan; waiting: number }) {
  const { hasGoal, suggestedChecks } = plan;
  const form = useStore(setupForm);
  const until = useStore(plannedStop);
  const confined = shown(form, plan, "sandbox") === "on";
  const lanes = useStore(listLanes);
  const field = (name: FieldName) => ({
    value: shown(form, plan, name),
    onChange: (event: { target: { value: string } }) => type(plan, name, event.target.value),
  });
  return (
    <>
      <FirstCommit plan={plan} />
      <Agents plan={plan} />
      <Section
        title="2. Checks"
        hint={`AutoDev runs these itself, and the work is not done until all pass. ${suggestedChecks.length > 0 ? "They come from your repository; one on each line." : "Write one command on each line."}`}
      >
        <TextArea
          aria-label="Checks"
          rows={2}
          spellCheck={false}
          className="font-mono text-sm/5"
          placeholder="No checks"
          {...field("checks")}
        />
        <FreshCheckout plan={plan} />
      </Section>
      <Work hasGoal={hasGoal} waiting={waiting} />
      <Section
        title="4. Ceilings"
        hint={`${lanes === null ? "The run pauses at whichever comes first. The cost includes any tasks." : "The cost is for all tasks together, and the time for each."} Settings has the rest.`}
      >
        <Rows>
          {ceilings.map((name) => (
            <FieldRow key={name} label={ceilingLabels[name]}>
              {(id) => (
                <Input
                  id={id}
                  placeholder="No limit"
                  className="w-32 text-right"
                  {...field(name)}
                />
              )}
            </FieldRow>
          ))}
          {lanes !== null && <LanesField value={lanes} onChange={listLanes.set} />}
          <StopTimeField value={until} onChange={plannedStop.set} />
          <FieldRow label="Use the sandbox" hint={sandboxHint}>
            {(id) => (
              <Switch
                id={id}
                checked={confined}
                onCheckedChange={(on) => type(plan, "sandbox", on ? "on" : "off")}
              />
            )}
          </FieldRow>
        </Rows>
        {plan.sandbox.fault && <SandboxFault fault={plan.sandbox.fault} on={confined} />}
      </Section>
      <Rehearsal title="5. Try it" prepare={() => configure()} />
      <Finish plan={plan} waiting={waiting} />
    </>
  );
}

/** From a trusted folder with no team to a run under way, on one page. */
export function FirstRun({ run }: { run: RunStatus }) {
  const plan = useRead("initPlan", null, { fresh: true });
  const waiting = waitingTasks(run);
  const hasTasks = waiting > 0;
  useEffect(openSetup, []);
  useEffect(() => {
    if (hasTasks) listLanes.set(listLanes.get() ?? 2);
  }, [hasTasks]);
  return (
    <Page>
      <div>
        <h2 className="font-semibold text-xl tracking-tight">Set up {run.name}</h2>
        <p className="mt-1 text-soft">The team works on a branch of its own, and never pushes.</p>
      </div>
      <Loaded query={plan}>{(plan) => <Steps plan={plan} waiting={waiting} />}</Loaded>
    </Page>
  );
}
