import clsx from "clsx";
import { Eye } from "lucide-react";
import { useEffect, useRef } from "react";
import { Prose } from "@/components/Prose";
import { type Mark, reasonOf } from "./marks";

/** Why a line is marked. The one that the reader has stepped to scrolls into view. */
export function MarkNote({ mark, current }: { mark: Mark; current: boolean }) {
  const note = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (current) note.current?.scrollIntoView({ block: "center" });
  }, [current]);
  return (
    <p
      ref={note}
      aria-current={current}
      className={clsx(
        "flex gap-2 border-warn bg-warn-tint px-3 py-1.5 font-sans text-base wrap-anywhere",
        current && "border-y",
      )}
    >
      <Eye className="mt-0.5 text-warn" />
      <span className="min-w-0">
        <Prose>{reasonOf(mark)}</Prose>
      </span>
    </p>
  );
}
