/** What the user has typed and not yet sent or saved. It outlasts its tab, dialog and window. */

import { pageProject } from "@/api/call";
import { createStore, type Store, useStore } from "./store";

const stores = new Map<string, Store<unknown>>();

/** This project's draft called `name`. Setting it to `null` removes it from the disk. */
export function draftStore<T>(name: string, initial: T): Store<T> {
  if (!stores.has(name)) stores.set(name, load(`${name}:${pageProject}`, initial));
  return stores.get(name) as Store<T>;
}

function load(key: string, initial: unknown): Store<unknown> {
  const kept = globalThis.localStorage?.getItem(key);
  const store = createStore(kept ? JSON.parse(kept) : initial);
  store.subscribe(() => {
    try {
      if (store.get() === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(store.get()));
    } catch {
      // Past the browser's quota it lasts as long as the window does.
    }
  });
  return store;
}

/**
 * Like `useState`, for the draft called `name`. Until something is typed it follows `initial`.
 * `discard` gives a function that brings the draft back.
 */
export function useDraft<T>(name: string, initial: T) {
  const store = draftStore<T | null>(name, null);
  const typed = useStore(store);
  const set = (value: T) =>
    store.set(JSON.stringify(value) === JSON.stringify(initial) ? null : value);
  const discard = () => {
    const before = store.get();
    store.set(null);
    return () => store.set(before);
  };
  return [typed ?? initial, set, discard, typed !== null] as const;
}
