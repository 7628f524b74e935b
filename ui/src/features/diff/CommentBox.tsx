import { MessageSquare, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/components/Button";
import { TextArea } from "@/components/Fields";
import { toastUndo } from "@/components/Toasts";
import { submitOnCommandEnter } from "@/lib/keys";
import { type LineComment, type Place, useComments } from "./comments";

const frame = "border-y bg-sunken px-3 py-2 font-sans text-base";

export function DeleteComment({ comment }: { comment: LineComment }) {
  const { set } = useComments();
  const remove = () => {
    set(comment, "");
    toastUndo("Comment deleted", () => set(comment, comment.text));
  };
  return <IconButton label="Delete comment" icon={Trash2} onClick={remove} />;
}

export function SavedComment({ comment, onEdit }: { comment: LineComment; onEdit(): void }) {
  return (
    <div className={`${frame} flex items-start gap-2`}>
      <MessageSquare className="mt-1.5 text-accent" />
      <p className="grow whitespace-pre-wrap py-1 wrap-anywhere">{comment.text}</p>
      <IconButton label="Edit comment" icon={Pencil} onClick={onEdit} />
      <DeleteComment comment={comment} />
    </div>
  );
}

interface EditorProps {
  place: Place;
  initial: string;
  onClose(): void;
}

/** What is typed counts as a comment at once, so that nothing which closes the editor loses it. */
export function CommentEditor({ place, initial, onClose }: EditorProps) {
  const [before] = useState(initial);
  const [text, setText] = useState(initial);
  const { set: setComment } = useComments();
  const cancel = () => {
    setComment(place, before);
    if (text.trim() !== before)
      toastUndo("Your draft was discarded", () => setComment(place, text));
    onClose();
  };
  return (
    <form
      className={`${frame} space-y-2`}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
      onSubmit={(event) => {
        event.preventDefault();
        onClose();
      }}
    >
      <TextArea
        autoFocus
        rows={2}
        aria-label="Comment"
        placeholder="What should the team change here?"
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={({ target: { value } }) => {
          setText(value);
          setComment(place, value);
        }}
        onKeyDown={submitOnCommandEnter}
      />
      <div className="flex justify-end gap-2">
        <Button onClick={cancel}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={!text.trim()}>
          Add comment
        </Button>
      </div>
    </form>
  );
}
