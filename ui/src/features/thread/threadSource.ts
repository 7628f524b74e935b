import type { Post, Span, ThreadPage, ThreadQuery } from "@/api/generated";
import type { LogSource } from "@/lib/logWindow";

const PAGE = 50;

export interface Entry {
  post: Post;
  /** The turn that it was written in, once that has ended. */
  turn?: Span;
}

type Cursor = Pick<Post, "id" | "ts">;

function entries({ posts, turns }: ThreadPage): Entry[] {
  return posts.map((post) => ({ post, turn: turns.find((turn) => turn.id === post.turn) }));
}

/** Pages the thread by post id. */
export function threadSource(
  read: (query: ThreadQuery) => Promise<ThreadPage>,
): LogSource<Entry, Cursor> {
  // A turn's cost and changes are known after its last post, which is read again until they are.
  let open: Entry | undefined;
  const watchLast = (items: Entry[]) => {
    const last = items.findLast((entry) => entry.post.turn) ?? open;
    open = last?.turn ? undefined : last;
  };

  return {
    async before(cursor) {
      const page = await read({ before: cursor?.id, limit: PAGE });
      const items = entries(page);
      if (!cursor) {
        open = undefined;
        watchLast(items);
      }
      return { items, start: (page.more && page.posts[0]) || null, end: page.posts.at(-1) ?? null };
    },

    async after(cursor) {
      if (open && cursor.id - open.post.id > PAGE) open = undefined;
      const from = Math.min(cursor.id, open?.post.id ?? cursor.id);
      const page = await read({ after: from - 1, before: cursor.id + PAGE + 1, limit: 3 * PAGE });
      // A new run starts its ids over.
      if (!page.posts.some((post) => post.id === cursor.id && post.ts === cursor.ts)) return null;
      if (open) open.turn = page.turns.find((turn) => turn.id === open?.post.turn);
      const items = entries(page).filter((entry) => entry.post.id > cursor.id);
      watchLast(items);
      const end = items.at(-1)?.post ?? cursor;
      return { items, start: items[0]?.post ?? null, end, more: items.length === PAGE };
    },
  };
}
