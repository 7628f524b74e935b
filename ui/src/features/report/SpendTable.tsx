import type { Report } from "@/api/generated";
import { Avatar } from "@/components/Avatar";
import { Section } from "@/components/Layout";
import { useNames } from "@/features/project/useNames";
import { billed, count, dollars, duration, plural } from "@/lib/format";

export function SpendTable({ report: { participants, spend } }: { report: Report }) {
  const nameOf = useNames();
  const shares = Object.entries(participants);
  if (shares.length === 0) return null;
  const notes = [
    spend.coveredUsd > 0 && `Subscriptions covered another ${dollars(spend.coveredUsd)}.`,
    spend.unpricedTurns > 0 && `${plural(spend.unpricedTurns, "turn")} reported no cost.`,
    spend.assumedUsd &&
      `The ceiling counts ${dollars(spend.assumedUsd)} more, assumed for turns of unknown cost.`,
  ];
  return (
    <Section title="Spend" hint={notes.filter(Boolean).join(" ")}>
      <div className="card">
        <table className="w-full text-right tabular-nums [&_tr>*]:px-4 [&_tr>*]:py-2">
          <thead className="text-muted text-sm [&_th]:font-normal">
            <tr>
              <th className="w-1/2 text-left">Participant</th>
              <th>Turns</th>
              <th className="max-sm:hidden">Time</th>
              <th className="max-sm:hidden">Tokens</th>
              <th>Billed</th>
            </tr>
          </thead>
          <tbody className="whitespace-nowrap text-soft">
            {shares.map(([id, { turns, seconds, spend, providers }]) => (
              <tr key={id} className="border-t">
                <th scope="row" className="max-w-0 text-left font-medium text-ink">
                  <span className="flex items-center gap-2">
                    <Avatar id={id} />
                    <span className="truncate">{nameOf(id)}</span>
                    <span className="truncate font-normal text-muted text-sm max-sm:hidden">
                      {providers.join(", ")}
                    </span>
                  </span>
                </th>
                <td>{turns}</td>
                <td className="max-sm:hidden">{duration(seconds)}</td>
                <td className="max-sm:hidden">{count(spend.inputTokens + spend.outputTokens)}</td>
                <td className="font-medium text-ink">{billed(spend)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
