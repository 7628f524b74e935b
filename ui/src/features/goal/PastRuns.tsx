import { Bell, MessagesSquare } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import type { PastRun } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { Page, Row, Rows } from "@/components/Layout";
import { Markdown } from "@/components/Markdown";
import { Prose } from "@/components/Prose";
import { Segments } from "@/components/Segments";
import { Empty, Loaded } from "@/components/States";
import { StatusBadge } from "@/components/StatusBadge";
import { NoticeCard } from "@/features/notices/NoticeCard";
import { Posts, postsOf } from "@/features/thread/Posts";
import { billed, plural } from "@/lib/format";

function PastRunDialog({ run, onClose }: { run: PastRun; onClose(): void }) {
  const texts = useRead("pastRun", { id: run.id });
  const text = (which: "goal" | "memory") => (
    <Page>
      <Loaded query={texts}>{(read) => <Markdown text={read[which] || "It was empty."} />}</Loaded>
    </Page>
  );
  const notices = (
    <Loaded query={texts}>
      {({ notices }) =>
        notices.length === 0 ? (
          <Empty icon={Bell} title="This run left no notices" />
        ) : (
          <Page>
            <div className="space-y-2.5">
              {notices.map((notice) => (
                <NoticeCard key={notice.id} past notice={notice} />
              ))}
            </div>
          </Page>
        )
      }
    </Loaded>
  );
  const thread = (
    <Posts
      open={() => postsOf((query) => call("pastThread", { id: run.id, ...query }))}
      pastRun={run.id}
      empty={<Empty icon={MessagesSquare} title="Nothing was posted in this run" />}
    />
  );
  return (
    <Dialog
      size="wide"
      title={`Run of ${run.id}`}
      description={<Prose>{run.reason?.cause ?? run.headline}</Prose>}
      onClose={onClose}
    >
      <div className="flex h-[58vh] rounded-lg border">
        <Segments
          label="Past run"
          panes={{ Thread: thread, Notices: notices, Goal: text("goal"), Memory: text("memory") }}
        />
      </div>
    </Dialog>
  );
}

export function PastRuns() {
  const runs = useRead("pastRuns", null, { fresh: true });
  const [shown, setShown] = useState<PastRun | null>(null);
  return (
    <Loaded query={runs}>
      {(runs) => (
        <Rows>
          {runs.length === 0 && <Row className="text-muted">No run has been put away yet.</Row>}
          {runs.toReversed().map((run) => (
            <button
              key={run.id}
              type="button"
              onClick={() => setShown(run)}
              className="flex w-full items-center gap-3 px-4 py-2.5 text-left -outline-offset-2 hover:bg-hover"
            >
              <span className="shrink-0 text-muted tabular-nums">{run.id}</span>
              <span className="grow truncate font-medium">{run.title}</span>
              <span className="shrink-0 text-muted text-sm">
                {plural(run.turns, "turn")} · {billed(run.spend)}
              </span>
              <StatusBadge status={run.status} />
            </button>
          ))}
          {shown && <PastRunDialog run={shown} onClose={() => setShown(null)} />}
        </Rows>
      )}
    </Loaded>
  );
}
