/** A bounded window on a log that only grows at its end: the thread, or the feed. */

import { toApiError } from "@/api/errors";
import type { ApiError } from "@/api/generated";
import { createStore } from "./store";

export interface Chunk<Item, Cursor> {
  items: Item[];
  /** Where older items end; `null` at the start of the log. */
  start: Cursor | null;
  /** Where newer items begin; `null` while the log is empty. */
  end: Cursor | null;
  /** Read forwards, it stopped short of the log's end. */
  more?: boolean;
}

export interface LogSource<Item, Cursor> {
  /** The items just before `cursor`, or the newest. */
  before(cursor: Cursor | null): Promise<Chunk<Item, Cursor>>;
  /** The items just after `cursor`; `null` if the log was replaced. */
  after(cursor: Cursor): Promise<Chunk<Item, Cursor> | null>;
}

export interface LogView<Item> {
  items: Item[];
  /** The number of the first item. An item keeps its number as the window moves. */
  first: number;
  /** Rises when the window is read afresh; 0 until it first is. */
  generation: number;
  /** Newer items may exist than those held. */
  behind: boolean;
  error: ApiError | null;
}

/** High enough that paging back never numbers an item below zero. */
const FIRST_NUMBER = 10_000_000;

export class LogWindow<Item, Cursor> {
  readonly view = createStore<LogView<Item>>({
    items: [],
    first: FIRST_NUMBER,
    generation: 0,
    behind: false,
    error: null,
  });
  /** Whether the reader is at the end. Otherwise nothing that they may be reading is dropped. */
  following = true;

  private chunks: Chunk<Item, Cursor>[] = [];
  private queue = Promise.resolve();
  private readonly waiting = new Set<() => Promise<void>>();

  constructor(
    private readonly source: LogSource<Item, Cursor>,
    private readonly capacity: number,
  ) {}

  readonly latest = () => this.enqueue(this.readLatest);
  readonly newer = () => this.enqueue(this.readNewer);
  readonly older = () => this.enqueue(this.readOlder);

  private readonly readLatest = async () => {
    this.chunks = [await this.source.before(null)];
    this.following = true;
    this.show({ first: FIRST_NUMBER, generation: this.view.get().generation + 1, behind: false });
  };

  private readonly readNewer = async () => {
    const last = this.chunks.at(-1);
    if (!last || last.end === null) return this.readLatest();
    if (!this.following && this.size() >= this.capacity) return this.show({ behind: true });
    const chunk = await this.source.after(last.end);
    if (!chunk) return this.readLatest();
    if (chunk.items.length > 0) this.chunks.push(chunk);
    else last.end = chunk.end;
    let { first, behind } = this.view.get();
    while (this.following && this.overfull()) first += this.chunks.shift()?.items.length ?? 0;
    this.show({ first, behind: behind && chunk.more === true });
    // A reader who scrolls down from the past gets a page at a time; a burst is followed to its end.
    if (chunk.more && !behind) this.newer();
  };

  private readonly readOlder = async () => {
    const start = this.chunks[0]?.start ?? null;
    if (start === null) return;
    const chunk = await this.source.before(start);
    this.chunks.unshift(chunk);
    let { first, behind } = this.view.get();
    while (this.overfull()) {
      this.chunks.pop();
      behind = true;
    }
    this.show({ first: first - chunk.items.length, behind });
  };

  /** Reads run one at a time, and a read that is already waiting is not queued twice. */
  private enqueue(read: () => Promise<void>): Promise<void> {
    if (!this.waiting.has(read)) {
      this.waiting.add(read);
      this.queue = this.queue.then(() => {
        this.waiting.delete(read);
        return read().catch((thrown) => this.show({ error: toApiError(thrown) }));
      });
    }
    return this.queue;
  }

  private size(): number {
    return this.chunks.reduce((sum, chunk) => sum + chunk.items.length, 0);
  }

  private overfull(): boolean {
    return this.chunks.length > 1 && this.size() > this.capacity;
  }

  private show(change: Partial<LogView<Item>>) {
    const items = this.chunks.flatMap((chunk) => chunk.items);
    this.view.set({ ...this.view.get(), items, error: null, ...change });
  }
}
