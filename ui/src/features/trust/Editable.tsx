import type { ReactNode } from "react";
import { useChangeable } from "@/features/project/run";

/** Controls that change the project's files. They are off in a read-only folder and a closed task. */
export function Editable({
  className = "contents",
  children,
}: {
  className?: string;
  children: ReactNode;
}) {
  return (
    <fieldset role="none" disabled={!useChangeable()} className={`min-w-0 ${className}`}>
      {children}
    </fieldset>
  );
}
