import clsx from "clsx";
import { BookOpen, Brain, Files, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { TaskRow } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Prose } from "@/components/Prose";
import { type Tone, toneText } from "@/components/tone";
import { NoticeCard } from "@/features/notices/NoticeCard";
import { states } from "@/features/report/Criteria";
import { Editable } from "@/features/trust/Editable";
import { plural } from "@/lib/format";

const GAPS_SHOWN = 4;

interface NoteProps {
  icon: LucideIcon;
  tone?: Tone;
  children: ReactNode;
}

function Note({ icon: Icon, tone, children }: NoteProps) {
  return (
    <li className="flex gap-2">
      <Icon className={clsx("mt-0.5 size-3.5", tone ? toneText[tone] : "text-muted")} />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </li>
  );
}

/** What the user should know of a completed task before it lands. */
export function Review({ task: { id, review } }: { task: TaskRow }) {
  const forget = useAction("forgetTaskMemory", { refreshes: ["backlog"] });
  if (!review) return null;
  const { summary, criteria, toRead, unverified, overlaps, remembered } = review;
  const unmarked = review.gaps.filter(({ lines }) => !toRead || !lines?.length);
  return (
    <div className="space-y-1.5 text-soft">
      <p className="wrap-anywhere">
        <Prose>{summary}</Prose>
      </p>
      <ul className="space-y-1 text-sm empty:hidden">
        {criteria.map(({ text, state }) => {
          const [label, tone, icon] = states[state];
          return (
            <Note key={text} icon={icon} tone={tone}>
              <Prose>{text}</Prose> <span className="text-muted">· {label}</span>
            </Note>
          );
        })}
        {toRead && toRead.lines > 0 && (
          <Note icon={BookOpen} tone="warn">
            {plural(toRead.lines, "line")} to read, of {toRead.of}
          </Note>
        )}
        {unmarked.slice(0, GAPS_SHOWN).map(({ text }) => (
          <Note key={text} icon={TriangleAlert}>
            <Prose>{text}</Prose>
          </Note>
        ))}
        {unmarked.length > GAPS_SHOWN && (
          <Note icon={TriangleAlert}>Its report has {unmarked.length - GAPS_SHOWN} more.</Note>
        )}
        {unverified.map((said) => (
          <Note key={said} icon={TriangleAlert}>
            <Prose>{said}</Prose>
          </Note>
        ))}
        {overlaps.map((other) => (
          <Note key={other.id} icon={Files}>
            Also changed by “{other.title}”: {other.files.join(", ")}
          </Note>
        ))}
        {remembered.length > 0 && (
          <Note icon={Brain}>
            Added to the memory: <Prose>{remembered.join(" ")}</Prose>{" "}
            <Editable>
              <Button busy={forget.isPending} onClick={() => forget.mutate({ id })}>
                Take it back
              </Button>
            </Editable>
          </Note>
        )}
      </ul>
    </div>
  );
}

export function Questions({ task: { id, review } }: { task: TaskRow }) {
  return review?.questions.map((question) => (
    <NoticeCard key={question.id} notice={{ ...question, task: id }} proved />
  ));
}
