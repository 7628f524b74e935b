import { transport } from "./call";
import type { Topic } from "./generated";

type Follower = { topics: readonly Topic[] | "all"; notify(topic: Topic | null): void };

const followers = new Set<Follower>();

/** Calls `notify` when one of `topics` changes, or with `null` when anything may have. */
export function onChange(topics: Follower["topics"], notify: Follower["notify"]): () => void {
  const follower = { topics, notify };
  followers.add(follower);
  return () => followers.delete(follower);
}

export function goLive(): Promise<void> {
  return transport.listen((change) => {
    for (const { topics, notify } of followers) {
      if (!change || topics === "all" || topics.includes(change.topic)) {
        notify(change?.topic ?? null);
      }
    }
  });
}
