import { Hourglass } from "lucide-react";
import type { QuotaMeter } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Meter } from "@/components/Meter";
import { age, billed, moment, plural } from "@/lib/format";

export function Quota({ meter }: { meter: QuotaMeter }) {
  const { provider, windows, limited, limitedModels, resetsAt, calls, spend, measuredAt } = meter;
  const clear = useAction("clearQuota");
  return (
    <div className="space-y-1 text-muted text-sm">
      {windows.map(({ name, usedPercent, resetsAt }) => (
        <div key={name} className="flex items-center gap-3">
          <span className="w-24 truncate text-soft">{name}</span>
          <Meter limit label={`${provider}, ${name}`} share={usedPercent / 100} className="w-40" />
          <span className="tabular-nums">
            {Math.round(usedPercent)}%{resetsAt && ` · resets ${moment(resetsAt)}`}
          </span>
        </div>
      ))}
      <div className="flex items-center gap-2">
        <span className="grow">
          {plural(calls, "turn")} in 24 hours · {billed(spend)} · last used {age(measuredAt)}
        </span>
        {!limited && limitedModels.length > 0 && (
          <Badge tone="warn" icon={Hourglass}>
            Limited for {limitedModels.join(", ")}
          </Badge>
        )}
        {limited && (
          <>
            <Badge tone="warn" icon={Hourglass}>
              {resetsAt ? `Limited until ${moment(resetsAt)}` : "Limited"}
            </Badge>
            <Button variant="ghost" onClick={() => clear.mutate({ id: provider })}>
              Forget the limit
            </Button>
          </>
        )}
      </div>
    </div>
  );
}
