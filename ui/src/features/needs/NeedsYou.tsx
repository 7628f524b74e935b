import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { Button } from "@/components/Button";
import type { TabName } from "@/features/project/view";
import { HeldCard } from "./HeldCard";
import { isHalted } from "./Mend";
import { GateCard, ProposalCard } from "./RequestCards";
import { ProblemsCard, ReadOnlyCard, StopCard, SuspendCard } from "./RunCards";

/** Whatever needs the user, the most pressing first and one at a time. */
export function NeedsYou({ run, tab }: { run: RunStatus; tab: TabName }) {
  const [chosen, setChosen] = useState<string | null>(null);
  const [hidden, setHidden] = useState<string[]>([]);
  const { gate, proposal, held, suspendAt, status, trusted } = run;

  const problems = run.problems.filter((problem) => !hidden.includes(problem));
  // The report opens with the stop and its button.
  const stop =
    tab !== "Report" &&
    (isHalted(run) ||
      status === "awaiting_user" ||
      (status === "completed" && tab === "Thread" && onDesktop));

  const cards = [
    suspendAt && <SuspendCard key="suspend" at={suspendAt} />,
    !trusted && <ReadOnlyCard key="trust" />,
    gate && <GateCard key={gate.id} gate={gate} />,
    proposal && <ProposalCard key={proposal.id} proposal={proposal} />,
    ...held.map((edit) => <HeldCard key={edit.file} edit={edit} />),
    stop && trusted && <StopCard key="stop" run={run} />,
    problems.length > 0 && (
      <ProblemsCard key="problems" problems={problems} onHide={() => setHidden(run.problems)} />
    ),
  ].filter((card) => typeof card === "object" && card !== null);
  if (cards.length === 0) return null;

  const at = Math.max(
    0,
    cards.findIndex((card) => card.key === chosen),
  );
  return (
    <section
      aria-label="Needs you"
      aria-live="polite"
      className="max-h-[50%] shrink-0 overflow-y-auto border-b p-2"
    >
      {cards[at]}
      {cards.length > 1 && (
        <Button
          variant="ghost"
          className="-mb-1 float-right mt-1 text-sm"
          onClick={() => setChosen(cards[at + 1]?.key ?? null)}
        >
          {at + 1} of {cards.length} that need you
          <ChevronRight className="size-3.5" />
        </Button>
      )}
    </section>
  );
}
