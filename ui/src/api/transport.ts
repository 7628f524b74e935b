import type { Change } from "./generated";

/** A change, or `null` when anything may have changed. */
export type ChangeListener = (change: Change | null) => void;

/** How the page reaches the api: through the desktop shell, or the phone server. */
export interface Transport {
  request(name: string, project: string | null, argument: unknown): Promise<unknown>;
  /** Resolves once no later change can be missed. */
  listen(listener: ChangeListener): Promise<void>;
}
