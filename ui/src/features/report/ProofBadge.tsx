import {
  Eye,
  ListChecks,
  type LucideIcon,
  ShieldAlert,
  ShieldCheck,
  ShieldHalf,
  ShieldOff,
} from "lucide-react";
import type { BadgeLevel, Report } from "@/api/generated";
import { Badge } from "@/components/Badge";
import type { Tone } from "@/components/tone";

/** Green means that each criterion was shown, with no gap and no doubt. */
const levels: Record<BadgeLevel, [Tone, LucideIcon]> = {
  proved: ["good", ShieldCheck],
  partial: ["accent", ShieldHalf],
  checked: ["accent", ListChecks],
  audited: ["neutral", Eye],
  doubts: ["warn", ShieldAlert],
  unverified: ["warn", ShieldOff],
};

export function ProofBadge({ badge: { level, label } }: Pick<Report, "badge">) {
  const [tone, icon] = levels[level];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}
