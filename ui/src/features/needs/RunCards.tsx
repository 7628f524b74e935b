/** Why the run is not going on, or what is about to happen to the machine. */

import { Lock, Moon, TriangleAlert } from "lucide-react";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Prose } from "@/components/Prose";
import { statusLooks } from "@/components/StatusBadge";
import { showDialog, showTab } from "@/features/project/view";
import { duration, withoutCommands } from "@/lib/format";
import { useNow } from "@/lib/useNow";
import { isHalted, Mend } from "./Mend";
import { wasRaised } from "./raise";

export function StopCard({ run }: { run: RunStatus }) {
  const { label, tone, icon } = statusLooks[run.status];
  const title = <Prose>{withoutCommands(run.reason?.message ?? label)}</Prose>;
  const onward =
    run.status === "completed" ? (
      <Button onClick={() => showTab("Report")}>Read the report</Button>
    ) : (
      <Button
        onClick={() => {
          showTab("Thread");
          requestAnimationFrame(() => document.querySelector("textarea")?.focus());
        }}
      >
        Reply
      </Button>
    );
  return (
    <Callout
      tone={tone}
      icon={icon}
      title={title}
      actions={isHalted(run) ? <Mend run={run} /> : onward}
    >
      {wasRaised(run) && "That ceiling has been raised since."}
    </Callout>
  );
}

export function ReadOnlyCard() {
  const review = (
    <Button variant="primary" onClick={() => showDialog("trust")}>
      Review and trust
    </Button>
  );
  return (
    <Callout
      tone="neutral"
      icon={Lock}
      title="Read-only: nothing runs in this folder until you trust it."
      actions={onDesktop && review}
    />
  );
}

export function SuspendCard({ at }: { at: string }) {
  const stop = useAction("stop");
  const left = duration((Date.parse(at) - useNow()) / 1000);
  const cancel = (
    <Button variant="primary" busy={stop.isPending} onClick={() => stop.mutate(null)}>
      Stay awake
    </Button>
  );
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
      title="Something in this project's files needs a look"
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
