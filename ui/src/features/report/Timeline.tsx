import clsx from "clsx";
import type { Seconds, Span, SpanKind } from "@/api/generated";
import { Section } from "@/components/Layout";
import { useNames } from "@/features/project/useNames";
import { axisLabels, clock, duration, moment } from "@/lib/format";

const phases: Record<keyof Seconds, { label: string; colour: string }> = {
  working: { label: "Working", colour: "bg-solid" },
  checking: { label: "Checking", colour: "bg-good-mark" },
  limited: { label: "Limited", colour: "bg-warn-mark" },
  waiting: { label: "Waiting", colour: "bg-muted/50" },
};
const FAILED = "bg-bad-mark";
const CUT_SHORT = "bg-solid/40";

const places: Record<SpanKind, { phase: keyof Seconds; lane?: string }> = {
  turn: { phase: "working" },
  audit: { phase: "working" },
  gate: { phase: "working", lane: "Gates" },
  check: { phase: "checking", lane: "Checks" },
  limited: { phase: "limited", lane: "Waits" },
  waiting: { phase: "waiting", lane: "Waits" },
};

function colourOf({ ok, failed, kind }: Span): string {
  if (failed) return FAILED;
  const isWait = kind === "limited" || kind === "waiting";
  return ok || isWait ? phases[places[kind].phase].colour : CUT_SHORT;
}

function Key({ colour, children }: { colour: string; children: string }) {
  return (
    <li className="flex items-center gap-1.5">
      <span className={clsx("size-2 rounded-xs", colour)} />
      {children}
    </li>
  );
}

/** The night from left to right, with a lane for each participant. */
export function Timeline({ spans, seconds }: { spans: Span[]; seconds: Seconds }) {
  const nameOf = useNames();
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return null;
  const start = Date.parse(first.startedAt);
  const length = Math.max(1, Date.parse(last.endedAt) - start);
  const percent = (ts: string) => ((Date.parse(ts) - start) / length) * 100;

  const lanes = new Map<string, Span[]>();
  const laneOf = (span: Span) => places[span.kind].lane ?? "";
  for (const span of spans.toSorted((a, b) => laneOf(a).localeCompare(laneOf(b)))) {
    const lane = laneOf(span) || nameOf(span.participant ?? "autodev");
    lanes.set(lane, [...(lanes.get(lane) ?? []), span]);
  }

  return (
    <Section title="Timeline">
      <div className="card px-4 py-3">
        <div
          role="img"
          aria-label={`The run from ${moment(first.startedAt)} to ${moment(last.endedAt)}`}
          className="grid grid-cols-[fit-content(7rem)_1fr] items-center gap-x-4 gap-y-1.5 text-sm"
        >
          {[...lanes].map(([lane, spans]) => (
            <div key={lane} className="contents">
              <span className="truncate text-soft">{lane}</span>
              <div className="relative h-4 rounded-sm bg-ink/4">
                {spans.map((span) => (
                  <span
                    key={span.id}
                    title={`${clock(span.startedAt)} · ${duration(span.seconds)} · ${span.label || nameOf(span.participant ?? "autodev")}`}
                    className={clsx(
                      "absolute inset-y-0 min-w-0.75 rounded-xs hover:opacity-70",
                      colourOf(span),
                    )}
                    style={{
                      left: `${percent(span.startedAt)}%`,
                      width: `calc(${percent(span.endedAt) - percent(span.startedAt)}% - 1px)`,
                    }}
                  />
                ))}
              </div>
            </div>
          ))}
          <div className="col-start-2 flex justify-between text-muted text-xs tabular-nums max-sm:*:even:hidden">
            {axisLabels(start, length).map((label, index) => (
              <span key={index}>{label}</span>
            ))}
          </div>
        </div>
        <ul className="mt-2.5 flex flex-wrap gap-x-4 gap-y-1 border-t pt-2.5 text-sm text-soft">
          {Object.entries(phases)
            .filter(([phase]) => seconds[phase as keyof Seconds] > 0)
            .map(([phase, { label, colour }]) => (
              <Key
                key={phase}
                colour={colour}
              >{`${label} ${duration(seconds[phase as keyof Seconds])}`}</Key>
            ))}
          {spans.some((span) => colourOf(span) === CUT_SHORT) && (
            <Key colour={CUT_SHORT}>Cut short</Key>
          )}
          {spans.some((span) => span.failed) && <Key colour={FAILED}>Failed</Key>}
        </ul>
      </div>
    </Section>
  );
}
