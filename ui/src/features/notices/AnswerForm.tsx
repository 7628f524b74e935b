import { call } from "@/api/call";
import type { ListedNotice } from "@/api/generated";
import { refresh, useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { Input } from "@/components/Fields";
import { toastUndo } from "@/components/Toasts";
import { useDelivery } from "@/features/actions/useDelivery";
import { useDraft } from "@/lib/drafts";

interface Props {
  notice: ListedNotice;
  proved?: boolean;
  /** False once its task has landed or was dropped, when nobody would read an answer. */
  hasTeam: boolean;
  onClose(): void;
}

/** Answers a notice, or corrects the answer that it has. */
export function AnswerForm({ notice, proved, hasTeam, onClose }: Props) {
  const { id, ts, options, status } = notice;
  // With its time, since a new run uses the ids again.
  const [text, setText, discard] = useDraft(`answer ${id} ${ts}`, "");
  const delivery = useDelivery("Your answer", false, notice.task !== undefined);
  const correcting = status === "answered";
  // One task for all, so that nothing else is done to the notice while one is under way.
  const decide = useTask((work: () => Promise<unknown>) => work(), {
    refreshes: ["notices", "backlog"],
  });

  const answer = (text: string) =>
    decide.mutate(async () => {
      const heard = await call(correcting ? "correctNotice" : "answerNotice", { id, text });
      discard();
      onClose();
      await delivery.after(heard);
    });
  const agree = () => decide.mutate(() => call("agreeNotice", { id }));
  const hold = () => decide.mutate(() => call("holdNotice", { id }));
  const dismiss = () =>
    decide.mutate(async () => {
      await call("dismissNotice", { id });
      toastUndo("Notice dismissed", async () => {
        await call(status === "held" ? "reopenHeldNotice" : "reopenNotice", { id });
        await Promise.all([refresh("notices"), refresh("backlog")]);
      });
    });

  if (!hasTeam) {
    return (
      <div className="mt-3 flex items-center gap-2 text-muted">
        <span className="grow">Its task is closed. Add a new one for what should change.</span>
        <Button onClick={dismiss}>Dismiss</Button>
      </div>
    );
  }
  return (
    <form
      className="mt-3 flex flex-wrap gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) answer(text);
      }}
    >
      {(options.length > 0 || proved) && (
        <div className="flex w-full flex-wrap gap-2">
          {proved && (
            <Button variant="primary" title="The task stays proved" onClick={agree}>
              Keep as done{notice.chosen && `: ${notice.chosen}`}
            </Button>
          )}
          {options
            .filter((option) => !proved || option !== notice.chosen)
            .map((option) => (
              <Button
                key={option}
                className="text-left wrap-anywhere"
                onClick={() => answer(option)}
              >
                {option}
              </Button>
            ))}
        </div>
      )}
      <Input
        aria-label="Answer"
        placeholder={options.length > 0 ? "Or write an answer…" : "Write an answer…"}
        className="grow basis-48"
        autoFocus={correcting}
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
          onClick={hold}
        >
          Hold
        </Button>
      )}
      {correcting ? (
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
      ) : (
        <Button variant="ghost" title="Close it, and tell nobody" onClick={dismiss}>
          Dismiss
        </Button>
      )}
      <div className="w-full text-soft empty:hidden">{delivery.choice}</div>
    </form>
  );
}
