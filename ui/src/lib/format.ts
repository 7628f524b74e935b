import type { Spend } from "@/api/generated";

const SECONDS = { minute: 60, hour: 3600, day: 86_400 };

const cents = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const exactTime = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const monthAndDay = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** Spend. Something that was billed never reads as nothing. */
export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<$0.01" : cents.format(amount);
}

/** What was billed. Turns of unknown cost make it a lower bound, and never read as free. */
export function billed({ costUsd, unpricedTurns, assumedUsd }: Spend): string {
  // The estimate counts against the ceiling, so a pause there would be a riddle without it.
  if (assumedUsd) return `${dollars(costUsd)} + ${dollars(assumedUsd)} assumed`;
  if (unpricedTurns === 0) return dollars(costUsd);
  return costUsd > 0 ? `${dollars(costUsd)}+` : "Cost unknown";
}

/** A ceiling, which people set in round figures. */
export function roundDollars(amount: number): string {
  return cents.format(amount).replace(/\.00$/, "");
}

export function count(amount: number): string {
  return compact.format(amount);
}

export function plural(amount: number, noun: string, many = `${noun}s`): string {
  return `${amount.toLocaleString("en-US")} ${amount === 1 ? noun : many}`;
}

/** The two largest units, such as `2h 5m`. */
export function duration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < SECONDS.minute) return `${whole}s`;
  const [large, small] =
    whole < SECONDS.hour
      ? [`${Math.floor(whole / 60)}m`, `${whole % 60}s`]
      : [`${Math.floor(whole / SECONDS.hour)}h`, `${Math.floor(whole / 60) % 60}m`];
  return small.startsWith("0") ? large : `${large} ${small}`;
}

export function age(ts: string, now = Date.now()): string {
  const seconds = (now - Date.parse(ts)) / 1000;
  if (seconds < SECONDS.minute) return "just now";
  if (seconds < SECONDS.hour) return `${Math.floor(seconds / SECONDS.minute)}m ago`;
  if (seconds < SECONDS.day) return `${Math.floor(seconds / SECONDS.hour)}h ago`;
  return `${Math.floor(seconds / SECONDS.day)}d ago`;
}

export function clock(ts: string | number): string {
  return timeOfDay.format(new Date(ts));
}

/** `HH:MM`, as the user's own clock writes it. */
export function timeOfDayLabel(time: string): string {
  return clock(`2000-01-01T${time}`);
}

export function clockWithSeconds(ts: string | number): string {
  return exactTime.format(new Date(ts));
}

/** The time of day, with the date unless it is today's. */
export function moment(ts: string, now = Date.now()): string {
  const date = new Date(ts);
  const today = date.toDateString() === new Date(now).toDateString();
  return today ? clock(ts) : `${monthAndDay.format(date)}, ${clock(ts)}`;
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Evenly spaced times for a span of `length` milliseconds, each fine enough to differ from the last. */
export function axisLabels(start: number, length: number): string[] {
  if (length < 4000) return [clockWithSeconds(start)];
  const write = length < 4 * 60_000 ? clockWithSeconds : clock;
  return [0, 0.25, 0.5, 0.75, 1].map((share) => write(start + share * length));
}
