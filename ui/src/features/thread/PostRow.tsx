import clsx from "clsx";
import {
  ArrowRight,
  CircleCheck,
  CircleX,
  Clock,
  Flag,
  Hourglass,
  type LucideIcon,
  ShieldCheck,
  ShieldQuestionMark,
  ShieldX,
  Users,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Post, PostKind } from "@/api/generated";
import { Avatar } from "@/components/Avatar";
import { Badge } from "@/components/Badge";
import { Markdown } from "@/components/Markdown";
import type { Tone } from "@/components/tone";
import { useNames } from "@/features/project/useNames";
import { moment } from "@/lib/format";
import { Attachments, withoutImagePaths } from "./Attachments";
import { TakeBack } from "./Queued";

const kinds: Record<Exclude<PostKind, "message">, [label: string, Tone, LucideIcon]> = {
  claim: ["Claims done", "accent", Flag],
  checks_passed: ["Checks passed", "good", CircleCheck],
  checks_failed: ["Checks failed", "bad", CircleX],
  accepted: ["Accepted", "good", ShieldCheck],
  rejected: ["Rejected", "bad", ShieldX],
  gate: ["Gate", "warn", ShieldQuestionMark],
  proposal: ["Team proposal", "warn", Users],
  wait: ["Waits", "neutral", Hourglass],
};

function KindBadge({ kind }: { kind: PostKind }) {
  if (kind === "message") return null;
  const [label, tone, icon] = kinds[kind];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

interface Props {
  post: Post;
  queued: boolean;
  isLast: boolean;
  pastRun?: string;
  footer?: ReactNode;
}

export function PostRow({ post, queued, isLast, pastRun, footer }: Props) {
  const nameOf = useNames();
  return (
    <article aria-label={`Post by ${nameOf(post.from)}`} className="column flex gap-3 py-3">
      <Avatar id={post.from} />
      <div className="min-w-0 grow">
        <header className="flex min-h-6 flex-wrap items-center gap-x-2">
          <span className="truncate font-semibold">{nameOf(post.from)}</span>
          {post.next && post.next !== post.from && (
            <span className="-ml-0.5 flex items-center gap-1.5 text-soft">
              <ArrowRight role="img" aria-label="to" className="size-3 text-muted" />
              {nameOf(post.next)}
            </span>
          )}
          <KindBadge kind={post.kind} />
          {queued && <Badge icon={Clock}>Queued for the next turn</Badge>}
          <span className="text-muted text-sm">
            {post.provider && `${post.provider} · `}
            <time dateTime={post.ts}>{moment(post.ts)}</time>
          </span>
          {queued && isLast && <TakeBack post={post} />}
          {post.task && (
            <span className="ml-auto max-w-56 truncate text-muted text-sm max-sm:hidden">
              {post.task}
            </span>
          )}
        </header>
        <div
          className={clsx("mt-0.5", post.from === "user" && "mt-1 rounded-lg bg-hover px-3 py-2")}
        >
          <Markdown typed={post.from === "user"} text={withoutImagePaths(post)} />
          <Attachments paths={post.attachments ?? []} run={pastRun} />
        </div>
        {footer}
      </div>
    </article>
  );
}
