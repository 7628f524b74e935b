/** Why the run is not going on, or what is about to happen to the machine. */

import { Lock, Moon, TriangleAlert } from "lucide-react";
import type { RunStatus } from "@/api/generated";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Prose } from "@/components/Prose";
import { statusStyles } from "@/components/StatusBadge";
import { ActionControl } from "@/features/actions/ActionControl";
import { StopActions } from "@/features/actions/StopActions";
import { isActive, offered } from "@/features/project/run";
import { duration } from "@/lib/format";
import { useNow } from "@/lib/useNow";

export function StopCard({ run }: { run: RunStatus }) {
  const { label, tone, icon } = statusStyles[run.status];
  const title = <Prose>{run.cause ?? label}</Prose>;
  return <Callout tone={tone} icon={icon} title={title} actions={<StopActions run={run} />} />;
}

export function ReadOnlyCard({ run }: { run: RunStatus }) {
  const trust = offered(run, "trust");
  const stop = isActive(run) && run.job && offered(run, "stop");
  const actions = (
    <>
      {stop && <ActionControl primary action={{ ...stop, label: "Stop it now" }} />}
      {trust && <ActionControl primary={!stop} action={trust} />}
    </>
  );
  return (
    <Callout
      tone={stop ? "warn" : "neutral"}
      icon={stop ? TriangleAlert : Lock}
      title={
        stop
          ? "This folder is no longer trusted, but the work that had begun is still going on."
          : "Read-only: nothing runs or changes in this folder until you trust it."
      }
      actions={actions}
    >
      {stop && "The run pauses when that ends."}
    </Callout>
  );
}

export function SuspendCard({ at }: { at: string }) {
  const left = duration((Date.parse(at) - useNow()) / 1000);
  const cancel = <ActionControl primary action={{ kind: "stay_awake", label: "Stay awake" }} />;
  return (
    <Callout
      tone="accent"
      icon={Moon}
      title={`The run is complete. The computer suspends in ${left}.`}
      actions={cancel}
    />
  );
}

export function ProblemsCard({ problems, onHide }: { problems: string[]; onHide(): void }) {
  return (
    <Callout
      tone="warn"
      icon={TriangleAlert}
      title="This project's files have a problem"
      actions={<Button onClick={onHide}>Hide</Button>}
    >
      {problems.map((problem) => (
        <p key={problem}>
          <Prose>{problem}</Prose>
        </p>
      ))}
    </Callout>
  );
}
