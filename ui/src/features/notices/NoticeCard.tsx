import { CornerDownRight, Hand } from "lucide-react";
import type { Notice } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Avatar } from "@/components/Avatar";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Input } from "@/components/Fields";
import { Markdown } from "@/components/Markdown";
import { useNames } from "@/features/project/useNames";
import { moment } from "@/lib/format";
import { createKeptStore } from "@/lib/kept";
import { useStore } from "@/lib/store";

/** The answers being written, by their notice's id and time, since a new run uses the ids again. */
const typed = createKeptStore<Record<string, string>>("answers", {});

export function isPending({ status }: Notice): boolean {
  return status === "open" || status === "held";
}

function Answers({ notice: { id, ts, options, status } }: { notice: Notice }) {
  const key = `${id} ${ts}`;
  const text = useStore(typed)[key] ?? "";
  const setText = (text: string) => {
    const { [key]: _, ...others } = typed.get();
    typed.set(text ? { ...others, [key]: text } : others);
  };
  const answer = useAction("answerNotice", { onSuccess: () => setText("") });
  const hold = useAction("holdNotice");
  const dismiss = useAction("dismissNotice");
  const send = (text: string) => answer.isPending || answer.mutate({ id, text });
  return (
    <form
      className="mt-3 flex flex-wrap gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) send(text);
      }}
    >
      {options.length > 0 && (
        <div className="flex w-full flex-wrap gap-2">
          {options.map((option) => (
            <Button key={option} className="text-left wrap-anywhere" onClick={() => send(option)}>
              {option}
            </Button>
          ))}
        </div>
      )}
      <Input
        aria-label="Answer"
        placeholder={options.length > 0 ? "Or write an answer…" : "Write an answer…"}
        className="grow basis-48"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" variant={text.trim() ? "primary" : "secondary"} disabled={!text.trim()}>
        Answer
      </Button>
      {status === "open" && (
        <Button
          variant="ghost"
          title="Tell the team to leave this alone until you answer"
          onClick={() => hold.mutate({ id })}
        >
          Hold
        </Button>
      )}
      <Button
        variant="ghost"
        title="Close it, and tell nobody"
        onClick={() => dismiss.mutate({ id })}
      >
        Dismiss
      </Button>
    </form>
  );
}

export function NoticeCard({ notice }: { notice: Notice }) {
  const nameOf = useNames();
  return (
    <article aria-label={`Notice from ${nameOf(notice.from)}`} className="card px-4 py-3">
      <header className="mb-1.5 flex items-center gap-2">
        <Avatar id={notice.from} />
        <span className="font-semibold">{nameOf(notice.from)}</span>
        <time dateTime={notice.ts} className="grow text-muted text-sm">
          {moment(notice.ts)}
        </time>
        {notice.status === "held" && (
          <Badge tone="warn" icon={Hand}>
            On hold
          </Badge>
        )}
        {notice.status === "answered" && <Badge tone="good">Answered</Badge>}
        {notice.status === "dismissed" && <Badge>Dismissed</Badge>}
      </header>
      <Markdown text={notice.text} />
      {notice.answer && (
        <div className="mt-2 flex gap-2 text-soft">
          <CornerDownRight className="mt-0.5 text-muted" />
          <Markdown text={notice.answer} />
        </div>
      )}
      {isPending(notice) && <Answers notice={notice} />}
    </article>
  );
}
