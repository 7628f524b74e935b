import { ChevronRight, SendHorizontal } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { toast, toastUndo } from "@/components/Toasts";
import { useDelivery } from "@/features/actions/useDelivery";
import { DeleteComment } from "@/features/diff/CommentBox";
import {
  inFileOrder,
  type LineComment,
  reviewMessage,
  useComments,
} from "@/features/diff/comments";
import { useChangeable } from "@/features/project/run";
import { plural } from "@/lib/format";

/** Every comment, also one whose file or turn is not on the screen. */
function List({ comments }: { comments: LineComment[] }) {
  return (
    <ul
      aria-label="Comments to send"
      className="max-h-[25vh] w-full divide-y overflow-y-auto rounded-md border bg-surface"
    >
      {inFileOrder(comments).map((comment) => (
        <li key={JSON.stringify(comment)} className="flex items-start gap-3 py-1 pr-1 pl-3">
          <p className="min-w-0 grow py-1 wrap-anywhere">
            <code className="mr-2 text-muted text-sm">
              {comment.path}:{comment.line}
            </code>
            {comment.text}
          </p>
          <DeleteComment comment={comment} />
        </li>
      ))}
    </ul>
  );
}

/** Sends the comments on lines to the team, as one message. */
export function ReviewBar() {
  const { comments, set, remove } = useComments();
  const changeable = useChangeable();
  const [listed, setListed] = useState(false);
  const delivery = useDelivery("Your review");
  const send = useTask(async () => {
    const sent = await call("send", { text: reviewMessage(comments) });
    remove(comments);
    if (sent.delivered) toast("Comments sent to the team");
    await delivery.after(sent);
  });
  const discard = () => {
    remove(comments);
    toastUndo(`${plural(comments.length, "comment")} discarded`, () => {
      for (const comment of comments) set(comment, comment.text);
    });
  };
  if (!changeable || comments.length === 0) return null;
  return (
    <section
      aria-label="Review"
      className="flex flex-wrap items-center justify-end gap-2 border-t bg-accent-tint px-4 py-2"
    >
      <button
        type="button"
        aria-expanded={listed}
        className="group mr-auto flex min-h-7 items-center gap-1.5 font-medium"
        onClick={() => setListed(!listed)}
      >
        <ChevronRight className="size-3.5 text-accent group-aria-expanded:rotate-90" />
        {plural(comments.length, "comment")} to send
      </button>
      {delivery.choice}
      <Button variant="ghost" onClick={discard}>
        Discard
      </Button>
      <Button
        variant="primary"
        icon={SendHorizontal}
        busy={send.isPending}
        onClick={() => send.mutate()}
      >
        Send to the team
      </Button>
      {listed && <List comments={comments} />}
    </section>
  );
}
