import { Brain, Files, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { TaskRow } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { Prose } from "@/components/Prose";
import { NoticeCard } from "@/features/notices/NoticeCard";

function Note({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <li className="flex gap-2">
      <Icon className="mt-0.5 size-3.5 text-muted" />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </li>
  );
}

/** What the user should know of a completed task before it lands. */
export function Review({ task: { id, review } }: { task: TaskRow }) {
  const forget = useAction("forgetTaskMemory", { refreshes: ["backlog"] });
  if (!review) return null;
  const { summary, unverified, overlaps, remembered } = review;
  return (
    <div className="space-y-1.5 text-soft">
      <p className="wrap-anywhere">
        <Prose>{summary}</Prose>
      </p>
      <ul className="space-y-1 text-sm empty:hidden">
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
            <Button busy={forget.isPending} onClick={() => forget.mutate({ id })}>
              Take it back
            </Button>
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
