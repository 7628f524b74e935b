import clsx from "clsx";
import { toneMark } from "./tone";

interface Props {
  label: string;
  /** How full it is, from 0 to 1. */
  share: number;
  /** Full is a limit, so it changes colour on the way there. */
  limit?: boolean;
  className?: string;
}

export function Meter({ label, share, limit, className }: Props) {
  const percent = Math.round(Math.min(1, share || 0) * 100);
  const tone = !limit || percent < 80 ? "accent" : percent < 100 ? "warn" : "bad";
  return (
    // biome-ignore lint/a11y/useSemanticElements: each engine draws a meter element its own way
    <span
      role="meter"
      aria-label={label}
      aria-valuenow={percent}
      aria-valuemin={0}
      aria-valuemax={100}
      className={clsx("block h-1 shrink-0 overflow-hidden rounded-full bg-selected", className)}
    >
      <span
        className={clsx("block h-full rounded-full", toneMark[tone])}
        style={{ width: `${percent}%` }}
      />
    </span>
  );
}
