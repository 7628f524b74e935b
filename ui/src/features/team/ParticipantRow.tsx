import type { ReactNode } from "react";
import type { Participant } from "@/api/generated";
import { Avatar } from "@/components/Avatar";
import { Badge } from "@/components/Badge";
import { Row } from "@/components/Layout";
import { capitalised } from "@/lib/format";

interface Props {
  participant: Participant;
  defaultProvider?: string | null;
  /** Its buttons. */
  children?: ReactNode;
}

export function ParticipantRow({ participant, defaultProvider, children }: Props) {
  const { id, name, provider, model, fallback, auditor, access, browser, role } = participant;
  const runsOn = [
    provider ?? defaultProvider,
    model,
    fallback.length > 0 && `then ${fallback.join(", ")}`,
  ];
  return (
    <Row>
      <Avatar id={id} />
      <div className="min-w-0 grow">
        <p className="flex items-center gap-2">
          <span className="truncate font-medium">{name ?? capitalised(id)}</span>
          {auditor && <Badge tone="accent">Auditor</Badge>}
          {access === "read" && <Badge>Read-only</Badge>}
          {browser && <Badge>Browser</Badge>}
          <span className="truncate text-muted text-sm">{runsOn.filter(Boolean).join(" · ")}</span>
        </p>
        <p className="truncate text-muted text-sm">{role.slice(0, 300)}</p>
      </div>
      {children}
    </Row>
  );
}
