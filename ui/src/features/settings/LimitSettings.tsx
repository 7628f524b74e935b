import type { Limits } from "@/api/generated";
import { NumberSetting } from "./Setting";

type Labels = Partial<Record<keyof Limits, string>>;

export const ceilingLabels = {
  maxCostUsd: "Spend in dollars",
  maxRuntimeMinutes: "Runtime in minutes",
  maxTurns: "Turns",
  maxTokens: "Tokens",
};

export const guardLabels: Record<Exclude<keyof Limits, keyof typeof ceilingLabels>, string> = {
  turnMinutes: "Longest turn",
  maxWaitMinutes: "Longest wait",
  talkTurns: "Turns of talk",
  stuckTurns: "Turns going in circles",
  auditRounds: "Refused claims",
  sessionTurns: "Turns in one session",
  maxQuotaPercent: "Quota to use, in percent",
};

export function LimitSettings({ labels, limits }: { labels: Labels; limits: Limits }) {
  return Object.entries(labels).map(([name, label]) => (
    <NumberSetting
      key={name}
      name={`limits.${name}`}
      label={label}
      value={limits[name as keyof Limits]}
    />
  ));
}
