/** Reordering the queue, by pointer and by keyboard. The list changes before the core answers. */

import { type PointerEvent, useRef, useState } from "react";
import { call } from "@/api/call";
import type { BacklogReport } from "@/api/generated";
import { queryClient, refresh } from "@/api/queries";
import { toastError } from "@/components/Toasts";
import { grouped, moved, stepTarget } from "./groups";

const KEY = ["backlog", null];
/** How near the page's edge a drag makes it scroll. */
const EDGE_PX = 48;

/** Moves are sent one after another, since each assumes that the last has taken effect. */
let sending: Promise<unknown> = Promise.resolve();

export function move(id: string, before: string | null) {
  queryClient.setQueryData<BacklogReport>(
    KEY,
    (report) => report && { ...report, tasks: moved(report.tasks, id, before) },
  );
  sending = sending
    .then(() => call("moveTask", { id, before }))
    .catch((error) => [toastError(error), refresh("backlog")]);
}

function queue() {
  return grouped(queryClient.getQueryData<BacklogReport>(KEY)?.tasks ?? []).queue;
}

export function step(id: string, by: 1 | -1) {
  const before = stepTarget(queue(), id, by);
  if (before !== undefined) move(id, before);
}

export const moveToTop = (id: string) => move(id, queue()[0]?.id ?? null);

export interface Drag {
  id: string;
  /** The task that it would be put before, or `null` for the end. */
  before: string | null;
}

export function useDrag() {
  const [drag, setDrag] = useState<Drag | null>(null);
  // The last move and the release can come before a render.
  const latest = useRef(drag);
  const set = (next: Drag | null) => {
    latest.current = next;
    setDrag(next);
  };
  const grip = (id: string) => ({
    onPointerDown(event: PointerEvent<HTMLElement>) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      set({ id, before: id });
    },
    onPointerMove({ currentTarget, clientY }: PointerEvent<HTMLElement>) {
      if (!latest.current) return;
      const rows = [...(currentTarget.closest("ul")?.children ?? [])];
      const below = rows.findIndex((row) => {
        const { top, height } = row.getBoundingClientRect();
        return clientY < top + height / 2;
      });
      const before = queue()[below < 0 ? rows.length : below]?.id ?? null;
      if (before !== latest.current.before) set({ id, before });
      const page = currentTarget.closest(".overflow-y-auto");
      const { top = 0, bottom = 0 } = page?.getBoundingClientRect() ?? {};
      if (clientY < top + EDGE_PX) page?.scrollBy(0, -12);
      else if (clientY > bottom - EDGE_PX) page?.scrollBy(0, 12);
    },
    onPointerUp() {
      if (latest.current && latest.current.before !== id) move(id, latest.current.before);
      set(null);
    },
    onPointerCancel: () => set(null),
  });
  return { drag, grip };
}
