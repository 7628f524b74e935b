import { FlaskConical, GitBranch, TriangleAlert } from "lucide-react";
import type { Report } from "@/api/generated";
import { Badge } from "@/components/Badge";
import { DiffStat } from "@/components/DiffStat";
import { Row, Rows, Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { useNames } from "@/features/project/useNames";
import { showTurn } from "@/features/project/view";
import { clock, plural } from "@/lib/format";

function Paths({ title, paths, warn }: { title: string; paths: string[]; warn?: boolean }) {
  if (paths.length === 0) return null;
  return (
    <Row top>
      {warn ? (
        <TriangleAlert className="mt-0.5 text-warn" />
      ) : (
        <FlaskConical className="mt-0.5 text-muted" />
      )}
      <p className="min-w-0 wrap-anywhere">
        <span className="mr-2 font-medium">{title}</span>
        <span className="text-soft">{paths.join(", ")}</span>
      </p>
    </Row>
  );
}

/** What the run did to the repository, and what it left out. */
export function Work({ report: { changes, work } }: { report: Report }) {
  const nameOf = useNames();
  if (!changes || (changes.stat.files === 0 && work.length === 0 && !changes.unavailable))
    return null;
  const { branch, commitCount, stat, changedTests, uncommitted, skipped, flagged, unavailable } =
    changes;
  const why = (files: typeof skipped) => files.map(({ path, reason }) => `${path} (${reason})`);
  return (
    <Section title="Changes">
      <Rows>
        <Row>
          <GitBranch className="text-muted" />
          {unavailable ? (
            <p className="text-muted">
              <Prose>{unavailable}</Prose>
            </p>
          ) : (
            <>
              <p className="grow font-medium wrap-anywhere">
                {plural(commitCount, "commit")}
                {branch && ` on ${branch}`}
              </p>
              <DiffStat stat={stat} />
            </>
          )}
        </Row>
        <Paths warn title="Should this land?" paths={why(flagged)} />
        <Paths title="Tests changed" paths={changedTests} />
        <Paths warn title="Not committed" paths={why(uncommitted)} />
        <Paths warn title="In no checkpoint" paths={why(skipped)} />
        <div className="py-1.5 empty:hidden">
          {work.map((turn) => (
            <button
              key={turn.id}
              type="button"
              onClick={() => showTurn(turn)}
              className="flex w-full items-center gap-3 px-4 py-1 text-left -outline-offset-2 enabled:hover:bg-hover"
            >
              <span className="w-15 shrink-0 text-muted text-sm tabular-nums max-sm:hidden">
                {clock(turn.endedAt)}
              </span>
              {!turn.ok && (
                <Badge tone={turn.failed ? "bad" : "warn"}>
                  {turn.failed ? "Failed" : "Cut short"}
                </Badge>
              )}
              <span className="grow truncate text-soft">
                {turn.label || `A turn of ${nameOf(turn.participant ?? "autodev")}, with no post`}
              </span>
              {turn.changes && <DiffStat stat={{ ...turn.changes.stat, files: undefined }} />}
            </button>
          ))}
        </div>
      </Rows>
    </Section>
  );
}
