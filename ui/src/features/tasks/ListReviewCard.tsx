import { ScanText } from "lucide-react";
import type { ListReview, RemarkKind } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Input } from "@/components/Fields";
import { Prose } from "@/components/Prose";
import { useDraft } from "@/lib/drafts";

const kinds: Record<RemarkKind, string> = {
  vague: "Too vague to prove",
  overlap: "Overlaps another",
  question: "Question",
};

export function ReviewListButton() {
  const start = useAction("reviewList", { refreshes: ["backlog"] });
  return (
    <Button
      icon={ScanText}
      title="One turn says which tasks are vague or overlap, and asks what a team would"
      busy={start.isPending}
      onClick={() => start.mutate(null)}
    >
      Have the list read
    </Button>
  );
}

/** What the reader of the list asks. Each answer becomes a part of its task. */
export function ListReviewCard({ review: { working, reason, remarks } }: { review: ListReview }) {
  const [answers, setAnswers, discard] = useDraft<Record<string, string>>("list review", {});
  const close = useAction("closeListReview", { refreshes: ["backlog"], onSuccess: discard });
  const save = () =>
    close.mutate(
      remarks.map(({ task, text }) => ({
        task,
        question: text,
        answer: answers[task + text] ?? "",
      })),
    );
  const said = remarks.length > 0 ? "Before the night" : "The reader found nothing to ask.";
  return (
    <Callout
      tone="accent"
      icon={ScanText}
      title={working ? "The list is being read." : <Prose>{reason ?? said}</Prose>}
      actions={
        <Button busy={close.isPending} onClick={save}>
          {working ? "Skip" : remarks.length > 0 ? "Save the answers" : "Close"}
        </Button>
      }
    >
      {remarks.map(({ task, title, kind, text }) => (
        <div key={task + text} className="space-y-1 pt-1">
          <p>
            <span className="mr-2 font-medium text-ink">{title}</span>
            <Badge>{kinds[kind]}</Badge>
          </p>
          <p>
            <Prose>{text}</Prose>
          </p>
          <Input
            aria-label={`Answer for ${title}`}
            placeholder="Leave it empty, and the team decides"
            className="w-full"
            value={answers[task + text] ?? ""}
            onChange={(event) => setAnswers({ ...answers, [task + text]: event.target.value })}
          />
        </div>
      ))}
    </Callout>
  );
}
