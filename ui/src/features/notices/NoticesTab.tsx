import { Bell } from "lucide-react";
import { Virtuoso } from "react-virtuoso";
import { useRead } from "@/api/queries";
import { Empty, Loaded } from "@/components/States";
import { isPending, NoticeCard } from "./NoticeCard";

const ends = { Footer: () => <div className="h-10" /> };

export function NoticesTab() {
  const query = useRead("notices", null);
  return (
    <Loaded query={query}>
      {(notices) => {
        if (notices.length === 0) {
          return (
            <Empty icon={Bell} title="No notices">
              When the team has a question that need not stop the run, it waits for you here.
            </Empty>
          );
        }
        const pending = notices.filter(isPending);
        const closed = notices.filter((notice) => !isPending(notice)).reverse();
        return (
          <Virtuoso
            role="group"
            aria-label="Notices"
            className="grow -outline-offset-2"
            data={[...pending, ...closed]}
            components={ends}
            increaseViewportBy={800}
            computeItemKey={(_, notice) => `${notice.id} ${notice.ts}`}
            itemContent={(_, notice) => (
              <div className="column pt-2.5">
                {notice === pending[0] && (
                  <h2 className="pt-3.5 pb-2.5 font-semibold">Waiting for you</h2>
                )}
                {notice === closed[0] && <h2 className="pt-3.5 pb-2.5 font-semibold">Closed</h2>}
                <NoticeCard notice={notice} />
              </div>
            )}
          />
        );
      }}
    </Loaded>
  );
}
