import { GitBranch, Play } from "lucide-react";
import { call } from "@/api/call";
import type { InitPlan, RunStatus } from "@/api/generated";
import { useRead, useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { FieldRow, Input, TextArea } from "@/components/Fields";
import { Page, Rows, Section } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { StopTimeField } from "@/features/project/StopTimeField";
import { startRun } from "@/features/project/useRunControls";
import { ceilingLabels } from "@/features/settings/LimitSettings";
import { limit, lines } from "@/features/settings/parse";
import { Providers } from "@/features/team/Providers";
import { draft, editDraft, sendDraft } from "@/features/thread/draft";
import { createKeptStore } from "@/lib/kept";
import { useStore } from "@/lib/store";

const ceilings = ["maxCostUsd", "maxRuntimeMinutes"] as const;

interface Form {
  checks?: string;
  typed: Partial<Record<(typeof ceilings)[number], string>>;
  until: string | null;
}

const emptyForm: Form = { typed: {}, until: null };
const form = createKeptStore("set-up", emptyForm);
const edit = (change: Partial<Form>) => form.set({ ...form.get(), ...change });

function Steps({ plan }: { plan: InitPlan }) {
  const { inGit, hasGoal, limits, suggestedChecks } = plan;
  const offered = (plan.checks.length > 0 ? plan.checks : suggestedChecks).join("\n");
  const { checks = offered, typed, until } = useStore(form);
  // The goal is the composer's draft, so it is still there if a later step fails.
  const goal = useStore(draft).text;
  const found = useRead("providers", null).data?.some(({ version }) => version !== null);
  const own = useRead("config", null).data?.values.providers ?? {};
  const needsCli = plan.defaultTeam.participants.some(({ provider }) => !own[provider ?? ""]);

  const setUp = useTask(async (start: boolean) => {
    await call("init", { gitInit: true, checks: lines(checks) });
    for (const [name, text] of Object.entries(typed)) {
      await call("setConfig", { key: `limits.${name}`, value: limit(text) });
    }
    form.set(emptyForm);
    if (goal.trim()) await sendDraft(false);
    if (start) await startRun({ until, confirm: false });
  });

  const mistyped = Object.values(typed).some((text) => typeof limit(text) === "string");
  const obstacle =
    (mistyped && "A ceiling must be a number, or empty for no limit.") ||
    (needsCli && found === false && "Install one of the agent CLIs first.") ||
    (!hasGoal && !goal.trim() && "Write the goal first.");
  const team = plan.defaultTeam.participants.map(({ id, name }) => name ?? id).join(" and ");

  return (
    <>
      {!inGit && (
        <Callout tone="accent" icon={GitBranch} title="This folder is not a git repository yet.">
          Setting it up makes one, since each turn is a commit.
        </Callout>
      )}
      <Providers
        title="1. Agents"
        hint={
          needsCli
            ? `One CLI is enough for your team: ${team}. With two, one vendor audits the other.`
            : `Your team, ${team}, runs on providers of your own and needs none of these.`
        }
      />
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
          value={checks}
          onChange={(event) => edit({ checks: event.target.value })}
        />
      </Section>
      <Section
        title="3. Goal"
        hint={
          hasGoal
            ? "The project has one. What you write here is added to it."
            : "What should be true in the morning, and how to tell."
        }
      >
        <TextArea
          aria-label="Goal"
          rows={5}
          className="text-prose"
          placeholder="Add CSV export to the orders page, with tests."
          value={goal}
          onChange={(event) => editDraft({ text: event.target.value })}
        />
      </Section>
      <Section
        title="4. Ceilings"
        hint="The run pauses at whichever comes first. Settings has the rest."
      >
        <Rows>
          {ceilings.map((name) => (
            <FieldRow key={name} label={ceilingLabels[name]}>
              {(id) => (
                <Input
                  id={id}
                  placeholder="No limit"
                  className="w-32 text-right"
                  value={typed[name] ?? limits[name] ?? ""}
                  onChange={(event) => edit({ typed: { ...typed, [name]: event.target.value } })}
                />
              )}
            </FieldRow>
          ))}
          <StopTimeField value={until} onChange={(until) => edit({ until })} />
        </Rows>
      </Section>
      <div className="flex items-center justify-end gap-2">
        <p className="grow text-muted">{obstacle}</p>
        <Button disabled={setUp.isPending || mistyped} onClick={() => setUp.mutate(false)}>
          Set up without starting
        </Button>
        <Button
          variant="primary"
          icon={Play}
          disabled={Boolean(obstacle)}
          busy={setUp.isPending}
          onClick={() => setUp.mutate(true)}
        >
          Start
        </Button>
      </div>
    </>
  );
}

/** From a trusted folder with no team to a run under way, on one page. */
export function FirstRun({ run }: { run: RunStatus }) {
  const plan = useRead("initPlan", null);
  return (
    <Page>
      <div>
        <h2 className="font-semibold text-xl tracking-tight">Set up {run.name}</h2>
        <p className="mt-1 text-soft">The team works on a branch of its own, and never pushes.</p>
      </div>
      <Loaded query={plan}>{(plan) => <Steps plan={plan} />}</Loaded>
    </Page>
  );
}
