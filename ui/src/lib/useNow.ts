import { useEffect, useState } from "react";

/** The time, each second. Mount it only while something is under way, so that an idle app sleeps. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
