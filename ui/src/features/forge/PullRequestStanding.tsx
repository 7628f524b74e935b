import {
  CircleCheck,
  CircleDashed,
  CircleX,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
} from "lucide-react";
import type { PullRequest } from "@/api/generated";
import { Badge } from "@/components/Badge";
import { Link } from "@/components/Link";

const states = {
  open: { label: "Open", tone: "accent", icon: GitPullRequest },
  draft: { label: "Draft", tone: "neutral", icon: GitPullRequestDraft },
  merged: { label: "Merged", tone: "good", icon: GitMerge },
  closed: { label: "Closed", tone: "bad", icon: GitPullRequestClosed },
} as const;

const results = {
  passed: { label: "CI passed", tone: "good", icon: CircleCheck },
  failed: { label: "CI failed", tone: "bad", icon: CircleX },
  pending: { label: "CI running", tone: "warn", icon: CircleDashed },
  none: { label: "No CI result", tone: "neutral", icon: undefined },
  unknown: { label: "CI unknown", tone: "neutral", icon: undefined },
} as const;

/** The link, whether it was merged and, while it is open, how CI went. */
export function PullRequestStanding({ pullRequest }: { pullRequest?: PullRequest | null }) {
  if (!pullRequest) return null;
  const { url, number, state, draft, ci } = pullRequest;
  const badges =
    state === "open" ? [states[draft ? "draft" : "open"], results[ci]] : [states[state]];
  return (
    <span className="inline-flex flex-wrap items-center gap-x-2 gap-y-1">
      <Link href={url}>Pull request {number}</Link>
      {badges.map(({ label, tone, icon }) => (
        <Badge key={label} tone={tone} icon={icon}>
          {label}
        </Badge>
      ))}
    </span>
  );
}
