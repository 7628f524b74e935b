import { ShieldAlert } from "lucide-react";
import { Callout } from "@/components/Callout";
import { Prose } from "@/components/Prose";

/** What a careful reviewer should look at first. */
export function Doubts({ doubts }: { doubts: string[] }) {
  if (doubts.length === 0) return null;
  return (
    <Callout tone="warn" icon={ShieldAlert} title="Look at this first">
      <ul
        aria-label="Doubts"
        className={doubts.length > 1 ? "list-disc space-y-1 pl-4" : undefined}
      >
        {doubts.map((doubt) => (
          <li key={doubt}>
            <Prose>{doubt}</Prose>
          </li>
        ))}
      </ul>
    </Callout>
  );
}
