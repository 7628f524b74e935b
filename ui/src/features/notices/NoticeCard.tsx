import { Clock, CornerDownRight, Hand } from "lucide-react";
import { useState } from "react";
import type { ListedNotice, Notice } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Avatar } from "@/components/Avatar";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Markdown } from "@/components/Markdown";
import { isClosed, useRun } from "@/features/project/run";
import { useNames } from "@/features/project/useNames";
import { moment } from "@/lib/format";
import { AnswerForm } from "./AnswerForm";

export function isPending({ status }: Notice): boolean {
  return status === "open" || status === "held";
}

interface Props {
  notice: ListedNotice;
  /** It is of a run that was put away, and can only be read. */
  past?: boolean;
  /** Its task is complete, and stays so if the user agrees with what was done. */
  proved?: boolean;
}

export function NoticeCard({ notice, past, proved }: Props) {
  const { id, from, ts, status, text, answer, taskTitle } = notice;
  const nameOf = useNames();
  const [correcting, setCorrecting] = useState(false);
  const reopen = useAction("reopenNotice", { refreshes: ["notices"] });
  const run = useRun();
  const hasTeam = !notice.taskLanded && !(run && isClosed(run));
  const isLive = !past && run?.trusted !== false;
  const queued = run?.queued.some((post) => post.text.startsWith(`> Notice ${id},`));
  const takeBack = status === "answered" ? () => setCorrecting(true) : () => reopen.mutate({ id });
  const answering = isLive && (isPending(notice) || correcting);
  return (
    <article aria-label={`Notice from ${nameOf(from)}`} className="card px-4 py-3">
      <header className="mb-1.5 flex flex-wrap items-center gap-x-2">
        <Avatar id={from} />
        <span className="font-semibold">{nameOf(from)}</span>
        {taskTitle && <span className="min-w-0 max-w-full truncate text-soft">on {taskTitle}</span>}
        <time dateTime={ts} className="grow text-muted text-sm">
          {moment(ts)}
        </time>
        {status === "held" && (
          <Badge tone="warn" icon={Hand}>
            On hold
          </Badge>
        )}
        {status === "answered" && <Badge tone="good">Answered</Badge>}
        {queued && !past && <Badge icon={Clock}>Queued</Badge>}
        {status === "dismissed" && <Badge>Dismissed</Badge>}
        {isLive && !answering && (hasTeam || status === "dismissed") && (
          <Button variant="ghost" className="-my-1 -mr-2" onClick={takeBack}>
            {status === "answered" ? "Change the answer" : "Reopen"}
          </Button>
        )}
      </header>
      <Markdown text={text} />
      {answer && (
        <div className="mt-2 flex gap-2 text-soft">
          <CornerDownRight className="mt-0.5 text-muted" />
          <Markdown typed text={answer} />
        </div>
      )}
      {answering && (
        <AnswerForm
          notice={notice}
          proved={proved}
          hasTeam={hasTeam}
          onClose={() => setCorrecting(false)}
        />
      )}
    </article>
  );
}
