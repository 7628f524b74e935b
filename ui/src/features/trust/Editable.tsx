import type { ReactNode } from "react";
import { useRun } from "@/features/project/run";

/** Controls that change the project's files. They are off while its folder is read-only. */
export function Editable({
  className = "contents",
  children,
}: {
  className?: string;
  children: ReactNode;
}) {
  return (
    <fieldset role="none" disabled={useRun()?.trusted === false} className={`min-w-0 ${className}`}>
      {children}
    </fieldset>
  );
}
