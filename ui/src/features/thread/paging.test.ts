import { expect, test, vi } from "vitest";
import type { Post, Span, ThreadQuery } from "@/api/generated";
import { LogWindow } from "@/lib/logWindow";
import { threadSource } from "./threadSource";

const CAPACITY = 200;

/** A window on a thread that answers queries as the api does. */
async function open(size: number) {
  const thread = { posts: [] as Post[], turns: [] as Span[], failing: false };
  const write = (amount: number, fields: Partial<Post> = {}) => {
    for (let n = 0; n < amount; n++) {
      const id = thread.posts.length + 1;
      thread.posts.push({ id, ts: "then", from: "builder", text: "", kind: "message", ...fields });
    }
  };
  const read = async ({ after = 0, before = Infinity, limit = 50 }: ThreadQuery) => {
    if (thread.failing) throw new Error("No disk.");
    const matching = thread.posts.filter(({ id }) => id > after && id < before);
    return { posts: matching.slice(-limit), turns: thread.turns, more: matching.length > limit };
  };
  write(size);
  const log = new LogWindow(threadSource(read), CAPACITY);
  await log.newer();
  const ids = () => log.view.get().items.map((entry) => entry.post.id);
  return { thread, write, log, ids };
}

const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, n) => from + n);

test("it opens on the newest page, and an item keeps its number when older ones come", async () => {
  const { log, ids } = await open(120);
  const { first } = log.view.get();
  expect(ids()).toEqual(range(71, 120));
  for (let n = 0; n < 3; n++) await log.older();
  expect(ids()).toEqual(range(1, 120));
  expect(log.view.get().first).toBe(first - 70);
});

test("a night of posts leaves a bounded window, from which the past is still reached", async () => {
  const { write, log, ids } = await open(0);
  for (let n = 0; n < 1000; n++) {
    write(1);
    await log.newer();
  }
  expect(ids()).toEqual(range(801, 1000));
  await log.older();
  expect(ids()).toEqual(range(751, 950));
  expect(log.view.get().behind).toBe(true);
});

test("a burst of more than a page is followed with no gap", async () => {
  const { write, log, ids } = await open(10);
  write(130);
  log.newer();
  await vi.waitFor(() => expect(ids()).toEqual(range(1, 140)));
});

test("what a reader has scrolled to is not dropped, and the window does not grow", async () => {
  const { write, log, ids } = await open(50);
  log.following = false;
  write(1000);
  log.newer();
  await vi.waitFor(() => expect(log.view.get().behind).toBe(true));
  expect(ids()).toEqual(range(1, CAPACITY));
  await log.latest();
  expect(ids()).toEqual(range(1001, 1050));
});

test("a post gets its turn's figures when the turn ends, though the user wrote since", async () => {
  const { thread, write, log } = await open(0);
  write(1, { turn: "t1" });
  write(1, { from: "user" });
  await log.newer();
  thread.turns.push({ id: "t1" } as Span);
  await log.newer();
  expect(log.view.get().items.map((entry) => entry.turn?.id)).toEqual(["t1", undefined]);
});

test("a new run replaces the window", async () => {
  const { thread, write, log, ids } = await open(3);
  thread.posts = [];
  write(4, { ts: "later" });
  await log.newer();
  expect(ids()).toEqual(range(1, 4));
  expect(log.view.get().items[0]?.post.ts).toBe("later");
});

test("a failed read keeps the posts, and the next one clears the error", async () => {
  const { thread, log, ids } = await open(3);
  thread.failing = true;
  await log.newer();
  expect([ids().length, log.view.get().error?.message]).toEqual([3, "No disk."]);
  thread.failing = false;
  await log.newer();
  expect(log.view.get().error).toBeNull();
});
