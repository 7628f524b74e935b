/** What the team has asked the user to approve. */

import { ShieldQuestionMark, Users } from "lucide-react";
import { onDesktop } from "@/api/desktop";
import type { Gate, Participant, Proposal } from "@/api/generated";
import { PinnedCallout } from "@/components/Callout";
import { Verbatim } from "@/components/Layout";
import { Markdown } from "@/components/Markdown";
import { useNames } from "@/features/project/useNames";
import { ApproveOrDeny } from "./ApproveOrDeny";

export function GateCard({ gate }: { gate: Gate }) {
  const nameOf = useNames();
  const title = `${nameOf(gate.from)} asks ${gate.command ? "to run a command" : "for your approval"}`;
  return (
    <PinnedCallout
      tone="warn"
      icon={ShieldQuestionMark}
      title={title}
      actions={<ApproveOrDeny id={gate.id} />}
    >
      {gate.command && <Verbatim label="The exact command">{gate.command}</Verbatim>}
      <Markdown compact text={gate.summary} />
    </PinnedCallout>
  );
}

function describe({
  id,
  provider,
  model,
  access,
  confinement,
  auditor,
  browser,
  role,
}: Participant) {
  const traits = [
    provider,
    model,
    `${access} access`,
    `${confinement} confinement`,
    auditor && "auditor",
    browser && "browser",
  ];
  return `Add ${id} (${traits.filter(Boolean).join(", ")})\n${role.trim()}`;
}

export function ProposalCard({ proposal }: { proposal: Proposal }) {
  const nameOf = useNames();
  const changes = [...proposal.add.map(describe), ...proposal.remove.map((id) => `Remove ${id}`)];
  return (
    <PinnedCallout
      tone="warn"
      icon={Users}
      title={`${nameOf(proposal.from)} proposes a change to the team`}
      actions={<ApproveOrDeny id={proposal.id} denyOnly={!onDesktop} />}
    >
      <Markdown compact text={proposal.reason} />
      <Verbatim label="The change">{changes.join("\n\n")}</Verbatim>
      {!onDesktop && <p>A change to the team is approved on your computer.</p>}
    </PinnedCallout>
  );
}
