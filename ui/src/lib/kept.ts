import { pageProject } from "@/api/call";
import { createStore, type Store } from "./store";

/** A store for what the user has typed and not yet sent. It outlasts the project's window. */
export function createKeptStore<T>(name: string, initial: T): Store<T> {
  const key = `${name}:${pageProject}`;
  const kept = globalThis.localStorage?.getItem(key);
  const store = createStore<T>(kept ? JSON.parse(kept) : initial);
  store.subscribe(() => {
    try {
      localStorage.setItem(key, JSON.stringify(store.get()));
    } catch {
      // Past the browser's quota it lasts as long as the window does.
    }
  });
  return store;
}
