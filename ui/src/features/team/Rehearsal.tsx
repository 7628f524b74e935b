import { Drama } from "lucide-react";
import { call } from "@/api/call";
import type { RehearsalRequest, Rehearsed } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { Rows, Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { ResultIcon } from "@/components/ResultIcon";
import { TrialFinding } from "@/features/tasks/Trial";
import { Editable } from "@/features/trust/Editable";
import { billed } from "@/lib/format";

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

interface Props {
  title: string;
  /** Makes the team that is to be rehearsed. */
  prepare?(): Promise<unknown>;
}

/** A tiny real turn on each provider, so that a broken login shows before bed. */
export function Rehearsal({ title, prepare }: Props) {
  const rehearse = useTask(
    async (again?: RehearsalRequest) => {
      if (!again) await prepare?.();
      return call("rehearse", again ?? null);
    },
    { inline: true },
  );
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
        {rehearse.data?.trial && (
          <TrialFinding
            report={rehearse.data.trial}
            goOn={(anyway) => rehearse.mutate({ anyway })}
            anyway="Rehearse anyway"
          />
        )}
        {rehearse.data && rehearse.data.providers.length > 0 && (
          <Rows>
            {rehearse.data.providers.map((one) => (
              <Result key={one.provider} rehearsed={one} />
            ))}
          </Rows>
        )}
      </div>
    </Section>
  );
}
