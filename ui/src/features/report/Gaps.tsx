import { ChevronRight, CircleCheck, CircleHelp, Eye } from "lucide-react";
import type { Gap, Report } from "@/api/generated";
import { Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { type Mark, marksOf, reasonOf, toReadTitle } from "@/features/diff/marks";

const LISTED = 40;
const row = "flex w-full gap-3 px-4 py-2.5 text-left wrap-anywhere";

function More({ count }: { count: number }) {
  return count > LISTED && <li className={`${row} text-muted`}>And {count - LISTED} more.</li>;
}

function MarkRow({ mark, onOpen }: { mark: Mark; onOpen?(): void }) {
  const content = (
    <>
      <Eye className="mt-0.5 text-warn" />
      <span className="min-w-0 grow">
        <code className="mr-2 text-sm">
          {mark.path}:{mark.line}
        </code>
        <span className="text-soft">
          <Prose>{reasonOf(mark)}</Prose>
        </span>
      </span>
    </>
  );
  if (!onOpen) return <li className={row}>{content}</li>;
  return (
    <li>
      <button type="button" className={`${row} -outline-offset-2 hover:bg-hover`} onClick={onOpen}>
        {content}
        <ChevronRight className="mt-1 size-3.5 text-muted" />
      </button>
    </li>
  );
}

/** The lines that nothing holds, and what else the proof does not show. */
export function Gaps({ report, onOpen }: { report: Report; onOpen?(mark: number): void }) {
  const { toRead, criteria } = report;
  const marks = toRead ? marksOf(report) : [];
  // A criterion that is not shown has a row of its own above.
  const hasOwnRow = criteria.some(({ state }) => state !== "shown" && state !== "kept");
  const isOther = (gap: Gap) =>
    !marks.includes(gap as Mark) && !(gap.kind === "criterion" && hasOwnRow);
  const others = report.gaps.filter(isOther);
  return (
    <>
      {toRead && toRead.of > 0 && report.status === "completed" && (
        <Section title={toReadTitle(toRead)}>
          <ul className="card divide-y overflow-hidden">
            {marks.slice(0, LISTED).map((mark, index) => (
              <MarkRow key={index} mark={mark} onOpen={onOpen && (() => onOpen(index))} />
            ))}
            <More count={marks.length} />
            {marks.length === 0 && (
              <li className={`${row} text-soft`}>
                <CircleCheck className="mt-0.5 text-good" />
                Each small change that was tried on the new code made a test fail.
              </li>
            )}
          </ul>
        </Section>
      )}
      {others.length > 0 && (
        <Section title="What the proof does not show">
          <ul className="card divide-y overflow-hidden">
            {others.slice(0, LISTED).map((gap, index) => (
              <li key={index} className={row}>
                <CircleHelp className="mt-0.5 text-warn" />
                <span className="min-w-0">
                  <Prose>{gap.text}</Prose>
                </span>
              </li>
            ))}
            <More count={others.length} />
          </ul>
        </Section>
      )}
    </>
  );
}
