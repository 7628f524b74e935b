import type { ComponentType, FunctionComponent } from "react";
import { createStore, useStore } from "./store";

export interface Preloadable {
  preload?(): Promise<void>;
}

/**
 * A module's named component, fetched when it is first shown. Unlike React's `lazy`, it shows at
 * once: Suspense holds content back for 300 ms after a fallback.
 */
export function lazyNamed<
  Name extends string,
  Module extends Record<Name, FunctionComponent<never>>,
>(name: Name, load: () => Promise<Module>, Meanwhile?: ComponentType): Module[Name] & Preloadable {
  const loaded = createStore<{ Component?: ComponentType; error?: unknown }>({});
  let loading: Promise<void> | undefined;
  const preload = () => {
    loading ??= load().then(
      // The props cannot be inferred through a module's type, and are passed on as they are.
      (module) => loaded.set({ Component: module[name] as never }),
      (error) => loaded.set({ error }),
    );
    return loading;
  };
  function Lazy(props: object) {
    const { Component, error } = useStore(loaded);
    if (error) throw error;
    if (Component) return <Component {...props} />;
    preload();
    return Meanwhile ? <Meanwhile /> : null;
  }
  return Object.assign(Lazy, { preload }) as never;
}
