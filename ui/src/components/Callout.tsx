import clsx from "clsx";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiError } from "@/api/generated";
import { Markdown } from "./Markdown";
import { NextStep } from "./NextStep";
import { Prose } from "./Prose";
import { type Tone, toneText, toneTint } from "./tone";

interface Props {
  tone: Tone;
  icon: LucideIcon;
  title: ReactNode;
  role?: "alert" | "status";
  actions?: ReactNode;
  children?: ReactNode;
}

/** Something to know or to act on, with the buttons that deal with it. */
export function Callout({ tone, icon: Icon, title, role, actions, children }: Props) {
  return (
    <div
      role={role}
      className={clsx(
        "flex flex-wrap items-start justify-end gap-x-4 gap-y-2 rounded-lg border px-3 py-2",
        toneTint[tone],
      )}
    >
      <div className="flex min-w-0 grow basis-80 gap-2.5 py-1">
        <Icon className={clsx("mt-0.5", toneText[tone])} />
        <div className="min-w-0 grow wrap-anywhere">
          <p className="font-medium">{title}</p>
          {children && <div className="mt-0.5 space-y-2 text-soft">{children}</div>}
        </div>
      </div>
      {actions && <div className="flex flex-wrap gap-2 max-sm:w-full max-sm:*:grow">{actions}</div>}
    </div>
  );
}

/** A callout that fits the height it is given: its title and buttons stay, and the rest scrolls. */
export function PinnedCallout({ tone, icon: Icon, title, actions, children }: Props) {
  return (
    <div className={clsx("flex min-h-0 flex-col rounded-lg border", toneTint[tone])}>
      <div className="flex flex-wrap items-center justify-end gap-x-4 gap-y-1.5 px-3 py-2">
        <p className="flex min-w-0 grow basis-48 items-center gap-2.5 font-medium wrap-anywhere">
          <Icon className={toneText[tone]} />
          {title}
        </p>
        <div className="flex flex-wrap items-center gap-2 empty:hidden max-sm:w-full max-sm:*:grow">
          {actions}
        </div>
      </div>
      <div
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className="min-h-0 space-y-2 overflow-y-auto px-3 pb-3 text-soft -outline-offset-2 wrap-anywhere sm:pl-9.5"
      >
        {children}
      </div>
    </div>
  );
}

export function ErrorNote({ error, actions }: { error: ApiError | null; actions?: ReactNode }) {
  if (!error) return null;
  // What follows the first paragraph is a program's output, in Markdown.
  const [cause = "", ...rest] = error.message.split("\n\n");
  return (
    <Callout
      role="alert"
      tone="bad"
      icon={CircleAlert}
      title={<Prose>{cause}</Prose>}
      actions={actions}
    >
      {rest.length > 0 && (
        <div className="max-h-[25vh] overflow-y-auto">
          <Markdown compact text={rest.join("\n\n")} />
        </div>
      )}
      <NextStep error={error} />
    </Callout>
  );
}
