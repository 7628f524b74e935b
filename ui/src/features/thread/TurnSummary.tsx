import { FileDiff } from "lucide-react";
import type { Span, Usage } from "@/api/generated";
import { Badge } from "@/components/Badge";
import { DiffStat } from "@/components/DiffStat";
import { count, dollars, duration } from "@/lib/format";

function usageFacts(usage: Usage | undefined): string[] {
  const tokens = usage ? usage.inputTokens + usage.outputTokens : 0;
  const cost =
    usage?.costUsd == null
      ? "cost unknown"
      : `${dollars(usage.costUsd)}${usage.covered ? " on subscription" : ""}`;
  return tokens > 0 ? [cost, `${count(tokens)} tokens`] : [cost];
}

/** What a turn changed and cost, under its last post. */
export function TurnSummary({ turn, onShow }: { turn: Span; onShow?(turn: Span): void }) {
  const stat = turn.changes?.stat;
  return (
    <footer className="mt-2 flex flex-wrap items-center gap-x-2.5 gap-y-1 text-muted text-sm">
      {!turn.ok && <Badge tone="warn">Turn did not finish</Badge>}
      {stat && stat.files > 0 && (
        <button
          type="button"
          title="Show this turn's changes"
          disabled={!onShow}
          onClick={() => onShow?.(turn)}
          className="flex h-6 items-center gap-1.5 rounded-md border px-2 enabled:hover:bg-hover"
        >
          <FileDiff className="size-3.5" />
          <DiffStat stat={stat} />
        </button>
      )}
      {[duration(turn.seconds), ...usageFacts(turn.usage)].join(" · ")}
    </footer>
  );
}
