import * as Radix from "@radix-ui/react-dialog";
import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronLeft, ChevronRight, GitMerge, Undo2, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "@/api/call";
import type { Diff, TaskRow } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { Modal } from "@/components/Dialog";
import { Input } from "@/components/Fields";
import { Keys } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { toastWarnings } from "@/components/Toasts";
import { useDelivery } from "@/features/actions/useDelivery";
import { useDraft } from "@/lib/drafts";
import { Review } from "./Review";
import { linesOf, type Stop, stopsOf } from "./stops";

const DRAWN_LINES = 1500;
const reveal = (line: HTMLElement | null) => line?.scrollIntoView({ block: "center" });

function Lines({ folder, diff, stop }: { folder: string | null; diff: Diff; stop: Stop }) {
  const query = { from: diff.from, to: diff.to, path: stop.path };
  const { data, error } = useQuery({
    queryKey: ["taskPatch", folder, query],
    queryFn: () => call("patch", query, folder),
  });
  const all = linesOf(data?.text ?? "");
  const isMarked = (at = 0) => stop.lines.some(([first, last]) => first <= at && at <= last);
  const first = all.findIndex(({ number }) => isMarked(number));
  const from = Math.max(0, first - DRAWN_LINES / 2);
  return (
    <div className="rounded-md border bg-sunken py-1 font-mono text-sm">
      <ErrorNote error={error} />
      {all.slice(from, from + DRAWN_LINES).map(({ key, sign, text, number }, index) => (
        <div
          key={key}
          ref={from + index === first ? reveal : undefined}
          className={clsx(
            "flex gap-2 pr-2",
            isMarked(number) ? "bg-warn-tint" : sign === "+" && "bg-good-tint",
            sign === "-" && "bg-bad-tint",
          )}
        >
          <span className="w-10 shrink-0 select-none text-right text-muted">{number}</span>
          <span className="w-2 shrink-0 select-none">{sign}</span>
          <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">{text}</span>
        </div>
      ))}
      {(all.length > DRAWN_LINES || data?.truncated) && (
        <p className="px-3 py-1 font-sans text-muted">The task’s Changes tab has the rest.</p>
      )}
    </div>
  );
}

function Reading({ task, onDone }: { task: TaskRow; onDone(): void }) {
  const { id, path } = task;
  const diff = useQuery({
    queryKey: ["taskDiff", path],
    queryFn: () => call("diff", { type: "run" }, path),
    gcTime: 0,
  });
  const stops = diff.data ? stopsOf(task.review?.gaps ?? [], diff.data) : [];
  const [at, setAt] = useState(0);
  const stop = stops[at];
  const [writing, setWriting] = useState(false);
  const [text, setText, discard] = useDraft(`send back ${id}`, "");
  const landButton = useRef<HTMLButtonElement>(null);
  const delivery = useDelivery("Your message", false, true);
  const land = useTask(
    async () => {
      const [landing] = await call("landVerifiedTasks", { ids: [id] });
      if (!landing?.landed) return landing?.reason;
      toastWarnings("The task has landed", landing);
      onDone();
    },
    { refreshes: ["backlog"] },
  );
  const send = useTask(
    async () => {
      const place = stop?.lines[0] ? `\n\nI was reading ${stop.path}:${stop.lines[0][0]}.` : "";
      await delivery.after(await call("send", { text: text + place }, path));
      discard();
      onDone();
    },
    { refreshes: ["backlog"] },
  );

  const next = () => (at + 1 < stops.length ? setAt(at + 1) : landButton.current?.focus());
  const back = () => setAt(Math.max(0, at - 1));
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const keys = { j: next, k: back, b: () => setWriting(true), s: onDone };
    const action = keys[event.key as "j"];
    const types = event.target instanceof HTMLInputElement;
    if (!action || types || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div tabIndex={0} className="space-y-3 overflow-y-auto px-5 pb-4 -outline-offset-2">
        <Review task={task} />
        <ErrorNote error={diff.error} />
        {stop && diff.data && (
          <>
            <div className="sticky top-0 flex items-center gap-1 bg-raised py-1">
              <p role="status" className="min-w-0 grow wrap-anywhere">
                <span className="mr-2 text-muted tabular-nums">
                  {at + 1} of {stops.length}
                </span>
                <Prose>{stop.text ?? stop.path}</Prose>
              </p>
              <Keys>K</Keys>
              <IconButton label="Previous place" icon={ChevronLeft} onClick={back} />
              <IconButton label="Next place" icon={ChevronRight} onClick={next} />
              <Keys>J</Keys>
            </div>
            <Lines key={at} folder={path} diff={diff.data} stop={stop} />
          </>
        )}
      </div>
      <form
        className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3"
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim()) send.mutate();
        }}
      >
        {land.data && (
          <p role="alert" className="w-full text-warn">
            <Prose>{land.data}</Prose>
          </p>
        )}
        {writing && (
          <Input
            autoFocus
            aria-label="What should change"
            placeholder="What should change?"
            className="grow basis-64"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
        <Button
          icon={Undo2}
          busy={send.isPending}
          onClick={() => (writing && text.trim() ? send.mutate() : setWriting(true))}
        >
          Send back <Keys>B</Keys>
        </Button>
        <Button onClick={onDone}>
          Skip <Keys>S</Keys>
        </Button>
        <Button
          ref={landButton}
          variant="primary"
          icon={GitMerge}
          busy={land.isPending}
          onClick={() => land.mutate()}
        >
          Land
        </Button>
      </form>
    </>
  );
}

/** Goes through `tasks` as they were when it opened: each is read, then landed or sent back. */
export function Reader(props: { tasks: TaskRow[]; onClose(): void }) {
  const [order] = useState(props.tasks);
  const [at, setAt] = useState(0);
  const task = props.tasks.find(({ id }) => id === order[at]?.id) ?? order[at];
  if (!task) return null;
  const onDone = () => (at + 1 < order.length ? setAt(at + 1) : props.onClose());
  return (
    <Modal onClose={props.onClose} className="max-w-5xl" firm>
      <div className="flex items-start gap-3 px-5 pt-4 pb-2">
        <Radix.Title className="min-w-0 grow font-semibold text-lg wrap-anywhere">
          {task.title}
        </Radix.Title>
        <span className="shrink-0 pt-1 text-muted text-sm tabular-nums">
          Task {at + 1} of {order.length}
        </span>
        <IconButton label="Close" icon={X} className="-mr-2" onClick={props.onClose} />
      </div>
      <Reading key={task.id} task={task} onDone={onDone} />
    </Modal>
  );
}
