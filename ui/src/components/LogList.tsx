import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { type ListProps, Virtuoso } from "react-virtuoso";
import type { Topic } from "@/api/generated";
import { onChange } from "@/api/live";
import type { LogWindow } from "@/lib/logWindow";
import { useStore } from "@/lib/store";
import { Button } from "./Button";
import { ErrorNote } from "./Callout";
import { Failed, Loading } from "./States";
import { useFollow } from "./useFollow";

interface Props<Item, Cursor> {
  label: string;
  log: LogWindow<Item, Cursor>;
  /** What announces new items. */
  topic: Topic;
  /** A guess in pixels, which saves the list the frames that measuring a first row takes. */
  rowHeight: number;
  empty: ReactNode;
  row(item: Item, next: Item | undefined): ReactNode;
}

const Margin = () => <div className="h-2" />;

/** Virtuoso hides its rows for 150 ms after its first scroll, though they are in place by then. */
const Rows = ({ style, ...props }: ListProps) => (
  <div {...props} style={{ ...style, visibility: undefined }} />
);

const parts = { Header: Margin, Footer: Margin, List: Rows };

/** A live, virtualised log. It follows its end, and pages back as the reader scrolls up. */
export function LogList<Item, Cursor>({
  label,
  log,
  topic,
  rowHeight,
  empty,
  row,
}: Props<Item, Cursor>) {
  const { items, first, generation, behind, error } = useStore(log.view);
  const { away, keepUp, rejoin, scrollerProps } = useFollow(log);

  useEffect(() => {
    log.newer();
    return onChange([topic], log.newer);
  }, [log, topic]);

  const jump = () => {
    rejoin();
    if (behind) log.latest();
  };

  if (items.length === 0) {
    if (error) return <Failed error={error} retry={log.latest} />;
    return generation === 0 ? <Loading /> : empty;
  }
  return (
    <div className="relative min-h-0 grow">
      <Virtuoso
        key={generation}
        {...scrollerProps}
        role="log"
        aria-label={label}
        className="overflow-x-hidden -outline-offset-2"
        components={parts}
        data={items}
        firstItemIndex={first}
        initialTopMostItemIndex={{ index: "LAST", align: "end" }}
        increaseViewportBy={300}
        defaultItemHeight={rowHeight}
        skipAnimationFrameInResizeObserver
        startReached={log.older}
        atBottomStateChange={(atBottom) => (behind ? atBottom && log.newer() : keepUp())}
        totalListHeightChanged={() => behind || keepUp()}
        itemContent={(number, item) => row(item, items[number - first + 1])}
      />
      <div className="pointer-events-none absolute inset-x-4 bottom-3 flex flex-col items-center gap-2 *:pointer-events-auto">
        <ErrorNote error={error} />
        {(away || behind) && (
          <Button icon={ArrowDown} onClick={jump}>
            Jump to latest
          </Button>
        )}
      </div>
    </div>
  );
}
