import { Clock } from "lucide-react";
import type { Post } from "@/api/generated";
import { Badge } from "@/components/Badge";
import { Attachments, withoutImagePaths } from "./Attachments";

/** Messages that wait for the run to start before they join the thread. */
export function Queued({ posts }: { posts: Post[] }) {
  if (posts.length === 0) return null;
  return (
    <ul
      aria-label="Queued messages"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="mb-2 max-h-[min(10rem,20vh)] divide-y overflow-y-auto rounded-lg border bg-sunken"
    >
      {posts.map((post) => (
        <li key={post.key ?? post.ts} className="flex items-start gap-3 px-3.5 py-2">
          <div className="min-w-0 grow">
            <p className="line-clamp-2 wrap-anywhere">{withoutImagePaths(post).slice(0, 500)}</p>
            <Attachments paths={post.attachments ?? []} />
          </div>
          <Badge icon={Clock}>Queued</Badge>
        </li>
      ))}
    </ul>
  );
}
