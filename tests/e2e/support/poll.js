// Waiting for something to become true.

import { setTimeout as pause } from "node:timers/promises";

/** Generous, since it only bounds a failure. */
const DEADLINE_MS = Number(process.env.AUTODEV_E2E_DEADLINE ?? 90) * 1000;

/** Polls until `ready` gives something truthy, and returns that. A throw counts as not yet. */
export async function eventually(what, ready) {
  const deadline = Date.now() + DEADLINE_MS;
  for (;;) {
    let cause;
    try {
      const value = await ready();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`, { cause });
    await pause(80);
  }
}
