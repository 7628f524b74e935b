/** A cause of AutoDev's own: one paragraph, and perhaps what a check printed. */

import { Markdown } from "@/components/Markdown";

export function splitCause(cause = ""): [said: string, output: string] {
  const [said = "", ...rest] = cause.split("\n\n");
  return [said, rest.join("\n\n")];
}

export function Output({ text }: { text: string }) {
  if (!text) return null;
  return (
    <details className="text-sm">
      <summary className="cursor-pointer text-muted">What it printed</summary>
      <div className="mt-1">
        <Markdown compact text={text} />
      </div>
    </details>
  );
}
