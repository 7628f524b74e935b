import { type ReactNode, useState } from "react";
import type { Span, ThreadPage, ThreadQuery } from "@/api/generated";
import { LogList } from "@/components/LogList";
import { LogWindow } from "@/lib/logWindow";
import { PostRow } from "./PostRow";
import { TurnSummary } from "./TurnSummary";
import { threadSource } from "./threadSource";

const POSTS_HELD = 300;

export const postsOf = (read: (query: ThreadQuery) => Promise<ThreadPage>) =>
  new LogWindow(threadSource(read), POSTS_HELD);

interface Props {
  /** Asked once. */
  open(): ReturnType<typeof postsOf>;
  empty: ReactNode;
  /** The id of the run that they are of, if it was put away. */
  pastRun?: string;
  /** No turn has begun since then, so none has seen what the user wrote since. */
  unreadSince?: string;
  onShowTurn?(turn: Span): void;
}

/** The posts of this run, or of a past one. */
export function Posts({ open, empty, pastRun, unreadSince, onShowTurn }: Props) {
  const [log] = useState(open);
  return (
    <LogList
      label="Posts"
      log={log}
      topic="thread"
      rowHeight={120}
      empty={empty}
      row={({ post, turn }, next) => (
        <PostRow
          post={post}
          pastRun={pastRun}
          isLast={next === undefined}
          queued={post.from === "user" && Date.parse(post.ts) > Date.parse(unreadSince ?? "")}
          footer={
            turn && next?.post.turn !== post.turn && <TurnSummary turn={turn} onShow={onShowTurn} />
          }
        />
      )}
    />
  );
}
