import { TriangleAlert } from "lucide-react";
import type { LeftOut } from "@/api/generated";
import { Callout } from "@/components/Callout";

/** Files that a reviewer should know of, each with the reason. */
export function FileNotes({ title, files = [] }: { title: string; files?: LeftOut[] }) {
  if (files.length === 0) return null;
  return (
    <Callout tone="warn" icon={TriangleAlert} title={title}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul aria-label={title} tabIndex={0} className="max-h-[min(8rem,15vh)] overflow-y-auto">
        {files.map(({ path, reason }) => (
          <li key={path}>
            <code className="text-ink text-sm">{path}</code> ({reason})
          </li>
        ))}
      </ul>
    </Callout>
  );
}
