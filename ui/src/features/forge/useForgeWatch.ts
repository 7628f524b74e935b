import { useEffect } from "react";
import { call } from "@/api/call";

const EVERY_MS = 60_000;

/** Has the forge asked now and then while `on`. Its answer arrives as a change, like any other. */
export function useForgeWatch(on: boolean) {
  useEffect(() => {
    if (!on) return;
    // What is shown says how old it is, so a call that fails needs no word.
    const ask = () => document.hidden || call("watchPullRequests", null).catch(() => {});
    ask();
    const timer = setInterval(ask, EVERY_MS);
    document.addEventListener("visibilitychange", ask);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", ask);
    };
  }, [on]);
}
