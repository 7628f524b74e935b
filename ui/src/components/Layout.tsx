import clsx from "clsx";
import { type ReactNode, useId } from "react";

/** A scrolling column of sections. */
export function Page({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className="relative min-h-0 grow overflow-y-auto -outline-offset-2">
      <div className="column space-y-7 pt-6 pb-12">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0 space-y-2.5">
      <div className="flex flex-wrap items-end gap-2">
        <div className="min-w-0 grow basis-40 pr-4">
          <h2 id={id} className="font-semibold">
            {title}
          </h2>
          {hint && <p className="text-muted text-sm">{hint}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A card of rows with a line between each. */
export function Rows({ children }: { children: ReactNode }) {
  return <div className="card divide-y overflow-hidden">{children}</div>;
}

interface RowProps {
  /** Line its parts up at the top, for text that may wrap. */
  top?: boolean;
  className?: string;
  children: ReactNode;
}

export function Row({ top, className, children }: RowProps) {
  return (
    <div
      className={clsx("flex gap-3 px-4 py-2.5", top ? "items-start" : "items-center", className)}
    >
      {children}
    </div>
  );
}

export function Toolbar({ children }: { children: ReactNode }) {
  return (
    <div className="flex min-h-11 shrink-0 items-center gap-2 border-b px-4 max-sm:py-2">
      {children}
    </div>
  );
}

/** Text that is shown exactly: a command, or a program's output. */
export function Verbatim({ label, children }: { label: string; children: string }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="max-h-72 overflow-y-auto rounded-md border bg-sunken px-3 py-1.5 text-ink"
    >
      <pre className="whitespace-pre-wrap text-sm wrap-anywhere">{children}</pre>
    </section>
  );
}

export function Keys({ children }: { children: string }) {
  return (
    <kbd aria-hidden className="font-normal font-sans text-muted text-xs max-sm:hidden">
      {children}
    </kbd>
  );
}
