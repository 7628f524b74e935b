import { MessageSquare, SendHorizontal } from "lucide-react";
import { useAction } from "@/api/queries";
import { Button } from "@/components/Button";
import { toast } from "@/components/Toasts";
import { review, reviewMessage } from "@/features/diff/comments";
import { plural } from "@/lib/format";
import { useStore } from "@/lib/store";

/** Sends the comments on lines to the team, as one message. */
export function ReviewBar() {
  const comments = useStore(review);
  const send = useAction("send", {
    onSuccess({ delivered }) {
      review.set([]);
      toast(delivered ? "Comments sent to the team" : "Comments queued until the run starts");
    },
  });
  if (comments.length === 0) return null;
  return (
    <section
      aria-label="Review"
      className="flex items-center gap-2 border-t bg-accent-tint px-4 py-2"
    >
      <MessageSquare className="text-accent" />
      <p className="grow font-medium">{plural(comments.length, "comment")} to send</p>
      <Button variant="ghost" onClick={() => review.set([])}>
        Discard
      </Button>
      <Button
        variant="primary"
        icon={SendHorizontal}
        busy={send.isPending}
        onClick={() => send.mutate({ text: reviewMessage(comments) })}
      >
        Send to the team
      </Button>
    </section>
  );
}
