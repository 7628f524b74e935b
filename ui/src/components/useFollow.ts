import { type UIEvent, useCallback, useRef, useState } from "react";

/** How near the end a reader who scrolls down must come to follow it again. */
const NEAR_PIXELS = 24;

/**
 * Keeps a scrolling element at its end until the reader scrolls up. A virtual list also scrolls
 * itself as it measures rows, so only a move that follows the reader's own input counts.
 */
export function useFollow(log: { following: boolean }) {
  const [away, setAway] = useState(false);
  const scroller = useRef<HTMLElement | Window>(null);
  const steered = useRef(false);
  const lastTop = useRef(0);

  const scrollerRef = useCallback((element: HTMLElement | Window | null) => {
    scroller.current = element;
  }, []);
  const follow = (following: boolean) => {
    log.following = following;
    setAway(!following);
  };
  const steer = () => {
    steered.current = true;
  };
  const keepUp = () => {
    if (!log.following || !(scroller.current instanceof HTMLElement)) return;
    steered.current = false;
    scroller.current.scrollTop = scroller.current.scrollHeight;
  };
  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent) => {
    const gap = scrollHeight - scrollTop - clientHeight;
    const up = scrollTop < lastTop.current;
    lastTop.current = scrollTop;
    if (up && gap > 1 && steered.current) follow(false);
    else if (!up && gap < NEAR_PIXELS) follow(true);
    else if (up && gap > 1) keepUp();
  };

  return {
    away,
    keepUp,
    rejoin() {
      follow(true);
      keepUp();
    },
    scrollerProps: {
      scrollerRef,
      onScroll,
      onWheel: steer,
      onTouchMove: steer,
      onPointerDown: steer,
      onKeyDown: steer,
    },
  };
}
