export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

export const toneText: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
};

export const toneTint: Record<Tone, string> = {
  neutral: "border-line bg-hover",
  accent: "border-accent/25 bg-accent-tint",
  good: "border-good/25 bg-good-tint",
  warn: "border-warn/25 bg-warn-tint",
  bad: "border-bad/25 bg-bad-tint",
};

export const toneMark: Record<Tone, string> = {
  neutral: "bg-edge",
  accent: "bg-solid",
  good: "bg-good-mark",
  warn: "bg-warn-mark",
  bad: "bg-bad-mark",
};
