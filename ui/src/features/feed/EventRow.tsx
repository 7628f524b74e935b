import clsx from "clsx";
import { CircleAlert, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { RunEvent } from "@/api/generated";
import { Verbatim } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { clockWithSeconds } from "@/lib/format";

const levels = {
  info: { tint: "", icon: <span className="m-1.5 block size-1 rounded-full bg-edge" /> },
  warn: {
    tint: "bg-warn-tint/60",
    icon: <TriangleAlert role="img" aria-label="Warning" className="size-3.5 text-warn" />,
  },
  error: {
    tint: "bg-bad-tint/60",
    icon: <CircleAlert role="img" aria-label="Error" className="size-3.5 text-bad" />,
  },
};

function textAt({ data }: RunEvent, key: string): string {
  const text = data && typeof data === "object" && !Array.isArray(data) && data[key];
  return typeof text === "string" ? text.trimEnd() : "";
}

export function EventRow({ event }: { event: RunEvent }) {
  const [open, setOpen] = useState(false);
  const { tint, icon } = levels[event.level];
  const [output, text] = [textAt(event, "output"), textAt(event, "text")];
  // The message of a stop goes on to advise a terminal.
  const message = textAt(event, "cause") || event.message;
  return (
    <div className={tint}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="grid w-full grid-cols-[1rem_5.25rem_min(10rem,22%)_1fr_auto] items-start gap-x-2.5 px-4 py-1 text-left -outline-offset-2 hover:bg-hover"
      >
        <span className="pt-0.5">{icon}</span>
        <time dateTime={event.ts} className="text-muted text-sm/5 tabular-nums">
          {clockWithSeconds(event.ts)}
        </time>
        <span className="truncate font-mono text-soft text-sm/5">{event.type}</span>
        <span className={clsx("wrap-anywhere", !open && "line-clamp-2")}>
          <Prose>{message}</Prose>
        </span>
        <span className="max-w-32 truncate text-muted text-sm/5">{event.role}</span>
      </button>
      {open && (
        <div className="space-y-2 px-4 pt-1 pb-2">
          {text && <Verbatim label="Text">{text}</Verbatim>}
          {output && <Verbatim label="Output">{output}</Verbatim>}
          <Verbatim label="The whole event">{JSON.stringify(event, null, 2)}</Verbatim>
        </div>
      )}
    </div>
  );
}
