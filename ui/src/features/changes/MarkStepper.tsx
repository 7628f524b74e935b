import { ChevronDown, ChevronUp, Eye } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import type { LinesToRead } from "@/api/generated";
import { IconButton } from "@/components/Button";
import { Keys } from "@/components/Layout";
import { toReadTitle } from "@/features/diff/marks";
import { showMark } from "@/features/project/view";

interface Props {
  toRead: LinesToRead | null;
  count: number;
  /** `undefined` before the first step. */
  at?: number;
}

/** Steps from one marked place of the diff to the next, by its buttons or by J and K. */
export function MarkStepper({ toRead, count, at }: Props) {
  const next = () => showMark(at === undefined ? 0 : (at + 1) % count);
  const previous = () => showMark(((at ?? 0) + count - 1) % count);
  const steps: Record<string, () => void> = { j: next, k: previous };
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isTyping = (event.target as HTMLElement).matches("input, textarea, select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!document.querySelector("[role=dialog]")) steps[event.key]?.();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <nav
      aria-label="Lines to read"
      className="flex shrink-0 items-center gap-2 border-b bg-warn-tint px-4 py-1"
    >
      <Eye className="text-warn" />
      <span className="grow font-medium">{toRead ? toReadTitle(toRead) : "Lines to read"}</span>
      <span role="status" className="text-sm text-soft tabular-nums">
        {at !== undefined && `${at + 1} of ${count}`}
      </span>
      <span className="max-sm:hidden">
        <Keys>K · J</Keys>
      </span>
      <IconButton label="Previous marked line" icon={ChevronUp} onClick={previous} />
      <IconButton label="Next marked line" icon={ChevronDown} onClick={next} />
    </nav>
  );
}
