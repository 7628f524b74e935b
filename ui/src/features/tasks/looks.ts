import {
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleX,
  GitMerge,
  LoaderCircle,
  type LucideIcon,
  MessageCircleQuestionMark,
} from "lucide-react";
import type { TaskRow, TaskStatus } from "@/api/generated";
import { showInPlace } from "@/api/navigation";
import type { Tone } from "@/components/tone";

export const looks: Record<TaskStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
  queued: { label: "Queued", tone: "neutral", icon: CircleDashed },
  running: { label: "Running", tone: "accent", icon: LoaderCircle },
  needs_you: { label: "Needs you", tone: "warn", icon: MessageCircleQuestionMark },
  blocked: { label: "Blocked", tone: "warn", icon: CircleSlash },
  completed: { label: "Completed", tone: "good", icon: CircleCheck },
  landed: { label: "Landed", tone: "neutral", icon: GitMerge },
  dropped: { label: "Dropped", tone: "neutral", icon: CircleX },
};

/** Opens a task that has begun: on its report once its work is over, and else on its thread. */
export function showTask({ path, status }: TaskRow) {
  const isOver = ["completed", "landed", "dropped"].includes(status);
  if (path) showInPlace(path, isOver ? "Report" : "Thread");
}
