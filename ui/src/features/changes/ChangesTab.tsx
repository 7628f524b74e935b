import { FileDiff } from "lucide-react";
import { useMemo } from "react";
import { onDesktop } from "@/api/desktop";
import type { DiffQuery } from "@/api/generated";
import { useRead } from "@/api/queries";
import { DiffStat } from "@/components/DiffStat";
import { Select } from "@/components/Fields";
import { Toolbar } from "@/components/Layout";
import { Empty, Loaded } from "@/components/States";
import { DiffView } from "@/features/diff/DiffView";
import { marksOf } from "@/features/diff/marks";
import { PullRequestButton } from "@/features/forge/OpenPullRequest";
import { useNames } from "@/features/project/useNames";
import { view } from "@/features/project/view";
import { moment } from "@/lib/format";
import { useStore } from "@/lib/store";
import { FileNotes } from "./FileNotes";
import { LandButton } from "./Land";
import { MarkStepper } from "./MarkStepper";
import { ReviewBar } from "./ReviewBar";

export function ChangesTab() {
  const { turn, mark } = useStore(view);
  const report = useRead("report", null).data;
  const marks = useMemo(() => (report && !turn ? marksOf(report) : []), [report, turn]);
  const nameOf = useNames();
  const checkpoints = useRead("checkpoints", null).data?.checkpoints;
  const query: DiffQuery = turn ? { type: "turn", id: turn } : { type: "run" };
  const begun = checkpoints?.length !== 0;
  const diff = useRead("diff", query, { fresh: true, enabled: begun });

  if (!begun) {
    return (
      <Empty icon={FileDiff} title="No changes yet">
        Once the run starts, what the team changes is shown here for you to review.
      </Empty>
    );
  }
  const turns = (checkpoints ?? []).flatMap(({ turn, ts, author = "", label }) =>
    turn ? [[turn, `${moment(ts)} · ${nameOf(author)}: ${label}`] as const] : [],
  );
  return (
    <>
      <Toolbar>
        <Select
          aria-label="Changes to show"
          className="w-72 max-sm:w-auto max-sm:shrink"
          options={[["", "The whole run"], ...new Map(turns)]}
          value={turn ?? ""}
          onChange={(turn) => view.set({ tab: "Changes", turn: turn || undefined })}
        />
        <span className="ml-1 flex grow">{diff.data && <DiffStat stat={diff.data.stat} />}</span>
        <PullRequestButton />
        {onDesktop && <LandButton />}
      </Toolbar>
      <div className="px-2 pt-2 empty:hidden">
        <FileNotes title="These changes do not land" files={diff.data?.notLanding} />
      </div>
      {report && marks.length > 0 && (
        <MarkStepper toRead={report.toRead} count={marks.length} at={mark} />
      )}
      <Loaded query={diff}>
        {(diff) => (
          <DiffView key={turn} diff={diff} review={{ turn, marks, current: marks[mark ?? -1] }} />
        )}
      </Loaded>
      <ReviewBar />
    </>
  );
}
