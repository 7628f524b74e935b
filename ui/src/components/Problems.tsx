import { TriangleAlert } from "lucide-react";
import type { Problem } from "@/api/generated";
import { Callout } from "./Callout";
import { Prose } from "./Prose";

/** Faults in the files that people edit, each with where it is and the next step. */
export function Problems({ problems }: { problems: Problem[] }) {
  if (problems.length === 0) return null;
  return (
    <div className="space-y-2">
      {problems.map(({ file, line, message, hint }, index) => (
        <Callout
          key={index}
          tone="warn"
          icon={TriangleAlert}
          title={line ? `${file}, line ${line}` : file}
        >
          <p>
            <Prose>{`${message} ${hint}`}</Prose>
          </p>
        </Callout>
      ))}
    </div>
  );
}
