import clsx from "clsx";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiError } from "@/api/generated";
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

export function ErrorNote({ error, actions }: { error: ApiError | null; actions?: ReactNode }) {
  if (!error) return null;
  return (
    <Callout
      role="alert"
      tone="bad"
      icon={CircleAlert}
      title={<Prose>{error.message}</Prose>}
      actions={actions}
    >
      <Prose>{error.hint}</Prose>
    </Callout>
  );
}
