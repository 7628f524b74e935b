import { type FunctionComponent, lazy } from "react";

/** A module's named component, fetched when it is first shown. */
export function lazyNamed<
  Name extends string,
  Module extends Record<Name, FunctionComponent<never>>,
>(name: Name, load: () => Promise<Module>): Module[Name] {
  const component = async () => ({ default: (await load())[name] });
  // `lazy` cannot infer props through a module's type, and keeps them as they are.
  return lazy(component as never) as never;
}
