import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  CircleStop,
  Hourglass,
  type LucideIcon,
  MessageCircle,
  ShieldQuestionMark,
  Unplug,
} from "lucide-react";
import type { Status } from "@/api/generated";
import { Badge } from "./Badge";
import type { Tone } from "./tone";

export const statusStyles: Record<Status, { label: string; tone: Tone; icon: LucideIcon }> = {
  idle: { label: "Idle", tone: "neutral", icon: CircleDashed },
  running: { label: "Running", tone: "accent", icon: CirclePlay },
  waiting: { label: "Waiting", tone: "accent", icon: Hourglass },
  paused: { label: "Paused", tone: "warn", icon: CirclePause },
  awaiting_user: { label: "Awaiting you", tone: "warn", icon: MessageCircle },
  gated: { label: "Gated", tone: "warn", icon: ShieldQuestionMark },
  completed: { label: "Completed", tone: "good", icon: CircleCheck },
  stopped: { label: "Stopped", tone: "neutral", icon: CircleStop },
  crashed: { label: "Crashed", tone: "bad", icon: CircleAlert },
  interrupted: { label: "Interrupted", tone: "bad", icon: Unplug },
};

export function StatusBadge({ status }: { status: Status }) {
  const { label, tone, icon } = statusStyles[status];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}
