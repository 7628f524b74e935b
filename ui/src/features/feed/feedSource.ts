import { call } from "@/api/call";
import type { FeedFilter, LogPosition, RunEvent } from "@/api/generated";
import type { LogSource } from "@/lib/logWindow";

const PAGE = 200;

export function feedSource(filter: FeedFilter): LogSource<RunEvent, LogPosition> {
  return {
    async before(cursor) {
      const page = await call("feed", { filter, before: cursor ?? undefined, limit: PAGE });
      return { items: page.events, start: page.older, end: cursor ?? page.newer };
    },
    async after(cursor) {
      const { events, newer } = await call("feed", { filter, after: cursor, limit: PAGE });
      return { items: events, start: cursor, end: newer, more: events.length === PAGE };
    },
  };
}
