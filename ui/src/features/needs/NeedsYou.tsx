import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { Button } from "@/components/Button";
import { isActive, isClosed, offered } from "@/features/project/run";
import { isAboutTasks } from "@/features/project/tabs";
import { type TabName, view } from "@/features/project/view";
import { useStore } from "@/lib/store";
import { HeldCard } from "./HeldCard";
import { GateCard, ProposalCard } from "./RequestCards";
import { DroppedCard, ProblemsCard, ReadOnlyCard, StopCard, SuspendCard } from "./RunCards";

function showsStop(run: RunStatus, tab: TabName): boolean {
  if (isAboutTasks(run, tab) || isClosed(run)) return false;
  // The report opens with the stop and its buttons, and a request has a card of its own.
  if (tab === "Report" || isActive(run) || !run.trusted || offered(run, "deny")) return false;
  // A message puts a task back in the queue before its run hears of that.
  const isReopened = run.task?.status && run.task.status !== "completed";
  if (run.status === "completed" && isReopened) return offered(run, "raise") !== undefined;
  if (run.status === "completed") return tab === "Thread" && onDesktop;
  // The user stopped it, and the header has Resume unless a ceiling or a question is in the way.
  if (run.status === "stopped" || run.status === "idle") {
    return offered(run, "raise", "reply") !== undefined;
  }
  return true;
}

/** Whatever needs the user, the most pressing first and one at a time. */
export function NeedsYou({ run, tab }: { run: RunStatus; tab: TabName }) {
  const chosen = useStore(view).card;
  const [hidden, setHidden] = useState<string[]>([]);
  const { gate, proposal, held, suspendAt, trusted } = run;
  const problems = run.problems.filter((problem) => !hidden.includes(problem));

  const cards = [
    suspendAt && <SuspendCard key="suspend" at={suspendAt} />,
    !trusted && <ReadOnlyCard key="trust" run={run} />,
    run.task?.status === "dropped" && <DroppedCard key="dropped" task={run.task} />,
    gate && !isClosed(run) && <GateCard key={gate.id} gate={gate} />,
    proposal && !isClosed(run) && <ProposalCard key={proposal.id} proposal={proposal} />,
    ...held.map((edit) => <HeldCard key={`held ${edit.file}`} edit={edit} />),
    showsStop(run, tab) && <StopCard key="stop" run={run} />,
    problems.length > 0 && (
      <ProblemsCard key="problems" problems={problems} onHide={() => setHidden(run.problems)} />
    ),
  ].filter((card) => typeof card === "object" && card !== null);
  if (cards.length === 0) return null;

  const at = Math.max(0, chosen ? cards.findIndex((card) => card.key?.startsWith(chosen)) : 0);
  return (
    <section
      aria-label="Needs you"
      aria-live="polite"
      className="flex max-h-[55%] shrink-0 flex-col overflow-y-auto border-b p-2"
    >
      {cards[at]}
      {cards.length > 1 && (
        <Button
          data-repeatable
          variant="ghost"
          className="-mb-1 mt-1 self-end text-sm"
          onClick={() => view.set({ ...view.get(), card: cards[at + 1]?.key ?? undefined })}
        >
          {at + 1} of {cards.length} that need you
          <ChevronRight className="size-3.5" />
        </Button>
      )}
    </section>
  );
}
