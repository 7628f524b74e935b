// Waiting for something to become true.

import { setTimeout as pause } from "node:timers/promises";

/** Generous, since it only bounds a failure. */
const DEADLINE_MS = Number(process.env.AUTODEV_E2E_DEADLINE ?? 90) * 1000;

/** Polls until `ready` gives something truthy, and returns that. A throw counts as not yet. */
export async function eventually(what, ready) {
  const began = Date.now();
  for (;;) {
    let cause;
    try {
      const value = await ready();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    const waited = Date.now() - began;
    if (waited > DEADLINE_MS) throw new Error(`gave up waiting for ${what}`, { cause });
    // A look starts a process or searches the page, which takes the cores from what is awaited.
    await pause(Math.min(80 + waited / 4, 500));
  }
}
