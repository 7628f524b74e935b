import { ArrowUp, ImagePlus, X, Zap } from "lucide-react";
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type SyntheticEvent,
  useLayoutEffect,
  useRef,
} from "react";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { Select } from "@/components/Fields";
import { hasOnlyTasks } from "@/features/project/run";
import { useTeam } from "@/features/project/useNames";
import { plural } from "@/lib/format";
import { useStore } from "@/lib/store";
import { Thumbnail } from "./Attachments";
import {
  ALL_TASKS,
  attach,
  draft,
  editDraft,
  imagesOnClipboard,
  OWN_RUN,
  sendDraft,
  sendDraftToTasks,
} from "./draft";

/** Whom a message can reach. The first is the usual one. */
function recipientsIn(
  run: RunStatus,
  team: ReturnType<typeof useTeam>,
): [id: string, label: string][] {
  const { queued = 0, running = 0, needsYou = 0, blocked = 0 } = run.backlog?.counts ?? {};
  const unfinished = queued + running + needsYou + blocked;
  const tasks: [string, string][] =
    unfinished > 0 ? [[ALL_TASKS, `To ${plural(unfinished, "unfinished task")}`]] : [];
  if (hasOnlyTasks(run)) return [...tasks, [OWN_RUN, "To a new run in your checkout"]];
  const members = team.map(([id, name]): [string, string] => [id, `To ${name}`]);
  return [[OWN_RUN, "To whoever is next"], ...members, ...tasks];
}

/** `turnOpen`: an agent is at work, so a message waits for it unless it interrupts. */
export function Composer({ run, turnOpen }: { run: RunStatus; turnOpen: boolean }) {
  const { text, to: chosen, attachments } = useStore(draft);
  const recipients = recipientsIn(run, useTeam());
  const to = (recipients.find(([id]) => id === chosen) ?? recipients[0])?.[0] ?? OWN_RUN;
  const toTasks = to === ALL_TASKS;
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const send = useTask((now: boolean) => (toTasks ? sendDraftToTasks() : sendDraft(now)), {
    overlaps: true,
  });
  const adding = useTask(async (files: File[] | Promise<File[]>) => attach(await files), {
    overlaps: true,
  });
  const ready = (text.trim() !== "" || (attachments.length > 0 && !toTasks)) && !adding.isPending;

  // biome-ignore lint/correctness/useExhaustiveDependencies: the text decides the height
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "auto";
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  const submit = (now: boolean) => {
    if (!ready) return;
    send.mutate(now);
    field.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!onDesktop || event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing)
      return;
    event.preventDefault();
    submit(false);
  };
  const take = (event: SyntheticEvent, files: FileList | null) => {
    if (!files?.length) return;
    event.preventDefault();
    adding.mutate([...files]);
  };
  const onPaste = (event: ClipboardEvent) => {
    const { files, types } = event.clipboardData;
    if (onDesktop && files.length === 0 && !types.includes("text/plain"))
      adding.mutate(imagesOnClipboard());
    else take(event, files);
  };

  return (
    <form
      aria-label="Write to the team"
      className="rounded-xl border border-edge bg-raised shadow-control has-[textarea:focus]:border-solid"
      onSubmit={(event) => {
        event.preventDefault();
        submit(false);
      }}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => take(event, event.dataTransfer.files)}
    >
      {attachments.length > 0 && !toTasks && (
        <ul className="flex flex-wrap gap-2 px-3 pt-3">
          {attachments.map((path) => (
            <li key={path} className="flex items-start">
              <Thumbnail path={path} />
              <IconButton
                label="Remove image"
                icon={X}
                onClick={() =>
                  editDraft({ attachments: attachments.filter((other) => other !== path) })
                }
              />
            </li>
          ))}
        </ul>
      )}
      <textarea
        ref={field}
        data-message
        rows={1}
        aria-label="Message"
        placeholder={
          toTasks
            ? "Message all unfinished tasks…"
            : run.task
              ? "Message this task’s team…"
              : "Message the team…"
        }
        className="block max-h-[30vh] w-full resize-none px-3.5 pt-3 pb-1 outline-none sm:text-prose"
        value={text}
        onChange={(event) => editDraft({ text: event.target.value })}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div className="flex items-center gap-1.5 p-2">
        <input
          ref={picker}
          hidden
          multiple
          type="file"
          accept="image/png,image/jpeg,image/gif,image/webp"
          onChange={(event) => {
            take(event, event.target.files);
            event.target.value = "";
          }}
        />
        <IconButton
          label="Attach an image"
          icon={ImagePlus}
          disabled={toTasks}
          busy={adding.isPending}
          onClick={() => picker.current?.click()}
        />
        <Select
          aria-label="Recipient"
          className="mr-auto *:border-transparent *:text-soft *:shadow-none"
          options={recipients}
          value={to}
          onChange={(to) => editDraft({ to })}
        />
        {turnOpen && !toTasks && (
          <Button
            icon={Zap}
            title="End the open turn, and resume it with this message"
            disabled={!ready}
            onClick={() => submit(true)}
          >
            <span className="max-sm:sr-only">Interrupt</span>
          </Button>
        )}
        <Button type="submit" variant="primary" icon={ArrowUp} disabled={!ready}>
          Send
        </Button>
      </div>
    </form>
  );
}
