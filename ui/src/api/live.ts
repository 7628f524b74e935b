import { transport } from "./call";
import type { Topic } from "./generated";

const followers = new Set<{ topics: readonly Topic[]; notify(): void }>();

/** Calls `notify` when one of `topics` changes, or may have. */
export function onChange(topics: readonly Topic[], notify: () => void): () => void {
  const follower = { topics, notify };
  followers.add(follower);
  return () => followers.delete(follower);
}

export function goLive(): Promise<void> {
  return transport.listen((change) => {
    for (const { topics, notify } of followers) {
      if (!change || topics.includes(change.topic)) notify();
    }
  });
}
