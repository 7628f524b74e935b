import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { keepOpen } from "./socket";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp(tryAgain = true) {
  const sockets: { onopen?(): void; onclose?(): void; close(): void }[] = [];
  const listener = { opened: vi.fn(), message: vi.fn(), closed: () => tryAgain };
  const reconnect = keepOpen(() => {
    sockets.push({ close: vi.fn() });
    return sockets.at(-1) as unknown as WebSocket;
  }, listener);
  /** Drops the socket, and gives how long the next one took to come. */
  const drop = () => {
    const before = Date.now();
    sockets.at(-1)?.onclose?.();
    vi.runAllTimers();
    return Date.now() - before;
  };
  return { sockets, listener, reconnect, drop };
}

test("retries back off to a ceiling, and start over once one opens", () => {
  const { sockets, listener, drop } = setUp();
  expect(Array.from({ length: 7 }, drop)).toEqual([500, 1000, 2000, 4000, 8000, 15_000, 15_000]);
  sockets.at(-1)?.onopen?.();
  expect(listener.opened).toHaveBeenCalledOnce();
  expect(drop()).toBe(500);
});

test("a refused page stops trying", () => {
  const { sockets, drop } = setUp(false);
  drop();
  expect(sockets).toHaveLength(1);
});

test("reconnecting at once closes the old socket and cancels the pending retry", () => {
  const { sockets, reconnect } = setUp();
  sockets[0]?.onclose?.();
  reconnect();
  vi.runAllTimers();
  expect(sockets).toHaveLength(2);
  expect(sockets[0]?.close).toHaveBeenCalled();
});
