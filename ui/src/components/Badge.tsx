import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, toneText, toneTint } from "./tone";

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, children }: Props) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-full px-2 font-medium text-xs",
        toneTint[tone],
        toneText[tone],
      )}
    >
      {Icon && <Icon className="-ml-0.5 size-3 stroke-2" />}
      {children}
    </span>
  );
}
