import { Clock } from "lucide-react";
import type { Post } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Markdown } from "@/components/Markdown";
import { useChangeable } from "@/features/project/run";
import { Attachments, withoutImagePaths } from "./Attachments";
import { draft } from "./draft";

/** Moves a message that no agent has read back into the composer, to be edited or thrown away. */
export function TakeBack({ post }: { post: Post }) {
  const { key, text, next, attachments = [] } = post;
  const takeBack = useAction("takeBackMessage", {
    refreshes: ["status"],
    onSuccess() {
      const typed = draft.get();
      draft.set({
        text: [withoutImagePaths(post), typed.text].filter(Boolean).join("\n\n"),
        to: next ?? typed.to,
        attachments: [...new Set([...attachments, ...typed.attachments])],
      });
    },
  });
  // An answer is changed on its notice.
  if (!useChangeable() || !key || text.startsWith("> Notice ")) return null;
  return (
    <Button
      variant="ghost"
      className="-my-1"
      busy={takeBack.isPending}
      onClick={() => takeBack.mutate({ key })}
    >
      Take back
    </Button>
  );
}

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
            <Markdown compact typed text={withoutImagePaths(post)} />
            <Attachments paths={post.attachments ?? []} />
          </div>
          <Badge icon={Clock}>Queued</Badge>
          <TakeBack post={post} />
        </li>
      ))}
    </ul>
  );
}
