/** Why the run is not going on, or what is about to happen to the machine. */

import { CircleX, Lock, Moon, TriangleAlert } from "lucide-react";
import type { RunStatus, TaskRef } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout, PinnedCallout } from "@/components/Callout";
import { Markdown } from "@/components/Markdown";
import { Prose } from "@/components/Prose";
import { statusStyles } from "@/components/StatusBadge";
import { ActionControl } from "@/features/actions/ActionControl";
import { StopActions } from "@/features/actions/StopActions";
import { isActive, offered } from "@/features/project/run";
import { StopEverything } from "@/features/trust/StopEverything";
import { duration } from "@/lib/format";
import { useNow } from "@/lib/useNow";

export function StopCard({ run }: { run: RunStatus }) {
  const { label, tone, icon } = statusStyles[run.status];
  const actions = <StopActions run={run} />;
  // The cause has the question on one line, which a list does not survive.
  if (
    run.status === "awaiting_user" &&
    run.question?.trim().includes("\n") &&
    !offered(run, "raise")
  ) {
    return (
      <PinnedCallout tone={tone} icon={icon} title="The team asks you" actions={actions}>
        <Markdown compact text={run.question} />
      </PinnedCallout>
    );
  }
  const title = <Prose>{run.cause ?? label}</Prose>;
  return <Callout tone={tone} icon={icon} title={title} actions={actions} />;
}

export function DroppedCard({ task }: { task: TaskRef }) {
  const retry = useAction("retryTask", { refreshes: ["status"] });
  const offer = offered(task, "retry");
  return (
    <Callout
      tone="neutral"
      icon={CircleX}
      title="This task was dropped. Its work stays on its branch."
      actions={
        offer && (
          <Button busy={retry.isPending} onClick={() => retry.mutate({ id: task.id })}>
            {offer.label}
          </Button>
        )
      }
    />
  );
}

export function ReadOnlyCard({ run }: { run: RunStatus }) {
  const trust = offered(run, "trust");
  const stop = (isActive(run) && run.job) || Boolean(run.backlog?.counts.running);
  const actions = (
    <>
      {stop && <StopEverything path={run.task?.project ?? run.path} />}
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
      {stop && "It pauses when its turn ends."}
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
