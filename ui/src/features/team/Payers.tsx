import { CircleQuestionMark, Cloud, KeyRound, type LucideIcon, Ticket } from "lucide-react";
import type { PayerKind } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Row, Rows, Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";

const icons: Record<PayerKind, LucideIcon> = {
  subscription: Ticket,
  api_key: KeyRound,
  cloud: Cloud,
  unknown: CircleQuestionMark,
};

export function Payers() {
  const { data: payers = [] } = useRead("payers", null, { fresh: true });
  if (payers.length === 0) return null;
  return (
    <Section title="Who pays" hint="For each provider that this team may use.">
      <Rows>
        {payers.map(({ provider, kind, message, warning }) => {
          const Icon = icons[kind];
          return (
            <Row key={provider} top>
              <Icon className="mt-0.5 text-muted" />
              <div className="min-w-0 wrap-anywhere">
                <Prose>{message}</Prose>
                <p className="text-warn">{warning && <Prose>{warning}</Prose>}</p>
              </div>
            </Row>
          );
        })}
      </Rows>
    </Section>
  );
}
