import { Drama } from "lucide-react";
import { type Result as Answer, call } from "@/api/call";
import type { RehearsalRequest, Rehearsed } from "@/api/generated";
import { useRead, useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { Rows, Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { ResultIcon } from "@/components/ResultIcon";
import { TrialFinding } from "@/features/tasks/Trial";
import { Editable } from "@/features/trust/Editable";
import { billed } from "@/lib/format";
import { createStore, useStore } from "@/lib/store";

function Result({ rehearsed: { name, ok, payer, spend, steps } }: { rehearsed: Rehearsed }) {
  return (
    <section aria-label={`Rehearsal of ${name}`} className="space-y-1.5 px-4 py-2.5">
      <h3 className="flex flex-wrap items-baseline justify-between gap-x-3 font-medium">
        {name} {ok ? "is ready" : "is not ready"}
        <span className="font-normal text-muted text-sm">
          <Prose>{payer.message}</Prose> {spend.costUsd > 0 && `This cost ${billed(spend)}.`}
        </span>
      </h3>
      {steps.map(({ kind, result, message, fix }) => (
        <div key={kind} className="flex gap-2.5">
          <ResultIcon result={result} />
          <p className="min-w-0 text-soft wrap-anywhere">
            <Prose>{[message, fix].filter(Boolean).join(" ")}</Prose>
          </p>
        </div>
      ))}
    </section>
  );
}

/** It was paid for, so it outlasts the tab. `of` is what was rehearsed. */
const last = createStore<{ result: Answer<"rehearse">; of: string; tried: string } | null>(null);

const cast = ({ participants, defaultProvider }: Answer<"team">, { values }: Answer<"config">) =>
  JSON.stringify([participants, defaultProvider, values.providers]);

const recipe = ({ values }: Answer<"config">) =>
  JSON.stringify([values.checks, values.setup, values.copy, values.sandbox]);

interface Props {
  title: string;
  /** Makes the team that is to be rehearsed. */
  prepare?(): Promise<unknown>;
}

/** A tiny real turn on each provider, so that a broken login shows before bed. */
export function Rehearsal({ title, prepare }: Props) {
  const rehearse = useTask(
    async (again?: RehearsalRequest) => {
      last.set(null);
      if (!again) await prepare?.();
      const result = await call("rehearse", again ?? null);
      const config = await call("config", null);
      last.set({ result, of: cast(await call("team", null), config), tried: recipe(config) });
    },
    { inline: true },
  );
  const [team, config, kept] = [
    useRead("team", null).data,
    useRead("config", null).data,
    useStore(last),
  ];
  const result = kept?.result;
  const holds = team && config && kept?.of === cast(team, config);
  const isTried = !config || kept?.tried === recipe(config);
  const button = (
    <Editable>
      <Button icon={Drama} busy={rehearse.isPending} onClick={() => rehearse.mutate(undefined)}>
        Rehearse
      </Button>
    </Editable>
  );
  return (
    <Section
      title={title}
      hint="A rehearsal tries the checks in a fresh checkout, and gives each provider a tiny real turn, to find what is broken now. It spends a little."
      actions={button}
    >
      <ErrorNote error={rehearse.error} />
      <div aria-live="polite" className="space-y-3 empty:hidden">
        {result?.trial && !isTried && (
          <p className="text-muted">
            How the checks run has changed since the last rehearsal. Rehearse again to try them.
          </p>
        )}
        {result?.trial && isTried && (
          <TrialFinding
            report={result.trial}
            goOn={(anyway) => rehearse.mutate({ anyway })}
            anyway="Rehearse anyway"
          />
        )}
        {result && team && config && !holds && (
          <p className="text-muted">The team has changed since the last rehearsal.</p>
        )}
        {result && holds && result.providers.length > 0 && (
          <Rows>
            {result.providers.map((one) => (
              <Result key={one.provider} rehearsed={one} />
            ))}
          </Rows>
        )}
      </div>
    </Section>
  );
}
