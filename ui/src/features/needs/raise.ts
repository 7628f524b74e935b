import type { Limits, RunStatus } from "@/api/generated";
import { count, duration, plural, roundDollars } from "@/lib/format";

type Standing = Pick<RunStatus, "limits" | "spend" | "turns" | "runtimeSeconds">;

interface Ceiling {
  name: keyof Limits;
  used(run: Standing): number;
  say(limit: number): string;
}

/** The limits that refuse a resume until they are raised. */
const ceilings: Ceiling[] = [
  { name: "maxCostUsd", used: (run) => run.spend.costUsd, say: roundDollars },
  {
    name: "maxTokens",
    used: ({ spend }) => spend.inputTokens + spend.outputTokens,
    say: (limit) => `${count(limit)} tokens`,
  },
  {
    name: "maxRuntimeMinutes",
    used: (run) => run.runtimeSeconds / 60,
    say: (limit) => duration(limit * 60),
  },
  { name: "maxTurns", used: (run) => run.turns, say: (limit) => plural(limit, "turn") },
];

/** Half as much again, up to a figure that a person would choose. */
function roomier(used: number): number {
  const wanted = Math.max(1, used * 1.5);
  const step = Math.max(1, 10 ** Math.floor(Math.log10(wanted)) / 2);
  return Math.ceil(wanted / step) * step;
}

/** A higher value for each ceiling that the run has reached. */
export function raises(run: Standing): { key: string; value: number; text: string }[] {
  return ceilings
    .filter(({ name, used }) => used(run) >= (run.limits[name] ?? Infinity))
    .map(({ name, used, say }) => {
      const value = roomier(used(run));
      return { key: `limits.${name}`, value, text: say(value) };
    });
}

/** Whether the run paused at a ceiling that no longer holds it. */
export function wasRaised(run: RunStatus): boolean {
  const key = run.reason?.key;
  return (
    ceilings.some(({ name }) => key === `limits.${name}`) &&
    raises(run).every((it) => it.key !== key)
  );
}
