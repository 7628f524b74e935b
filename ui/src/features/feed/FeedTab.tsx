import { ListFilter, Rss, Search } from "lucide-react";
import { useDeferredValue, useMemo } from "react";
import type { FeedFilter, Level, RunStatus } from "@/api/generated";
import { Button } from "@/components/Button";
import { Input, Select } from "@/components/Fields";
import { Toolbar } from "@/components/Layout";
import { LogList } from "@/components/LogList";
import { Empty } from "@/components/States";
import { useTeam } from "@/features/project/useNames";
import { LogWindow } from "@/lib/logWindow";
import { createStore, useStore } from "@/lib/store";
import { EventRow } from "./EventRow";
import { feedSource } from "./feedSource";

const EVENTS_HELD = 2000;

const chosenFilter = createStore<FeedFilter>({});

const levels: [Level | "", string][] = [
  ["", "All levels"],
  ["warn", "Warnings"],
  ["error", "Errors"],
];

const families =
  "audit check checkpoint daemon failover gate git goal loop memory migration notice notify proof provider restore serve step store supervisor team thread turn".split(
    " ",
  );
const types = [["", "All types"] as const, ...families.map((family) => [family, family] as const)];

export function FeedTab({ run }: { run: RunStatus }) {
  // A new run has a log of its own.
  return <Feed key={run.startedAt} />;
}

function Feed() {
  const team = useTeam();
  const [filter, setFilter] = [useStore(chosenFilter), chosenFilter.set];
  const applied = useDeferredValue(filter);
  const log = useMemo(() => new LogWindow(feedSource(applied), EVENTS_HELD), [applied]);
  const narrow = (key: keyof FeedFilter) => (value: string) =>
    setFilter({ ...filter, [key]: value || undefined });

  const empty = Object.values(applied).some(Boolean) ? (
    <Empty
      icon={ListFilter}
      title="No event matches"
      actions={<Button onClick={() => setFilter({})}>Clear filters</Button>}
    />
  ) : (
    <Empty icon={Rss} title="No events yet">
      Every turn, check, commit and stop is recorded here as it happens.
    </Empty>
  );

  return (
    <>
      <Toolbar>
        <span className="relative flex min-w-24 grow basis-0 items-center">
          <Search className="absolute left-2 size-3.5 text-muted" />
          <Input
            type="search"
            aria-label="Search events"
            placeholder="Search events"
            className="w-full pl-7"
            value={filter.search ?? ""}
            onChange={(event) => narrow("search")(event.target.value)}
          />
        </span>
        <Select
          aria-label="Level"
          options={levels}
          value={filter.failures ? "error" : (filter.level ?? "")}
          // A check or a turn that failed is only a warning to the run, and an error to the reader.
          onChange={(level) =>
            setFilter({
              ...filter,
              level: level === "warn" ? level : undefined,
              failures: level === "error" || undefined,
            })
          }
        />
        <Select
          aria-label="Type"
          className="w-28 shrink-0"
          options={types}
          value={filter.type ?? ""}
          onChange={narrow("type")}
        />
        <Select
          aria-label="Participant"
          options={[["", "Everyone"], ...team]}
          value={filter.participant ?? ""}
          onChange={narrow("participant")}
        />
      </Toolbar>
      <LogList
        key={JSON.stringify(applied)}
        label="Events"
        log={log}
        topic="feed"
        rowHeight={28}
        empty={empty}
        row={(event) => <EventRow event={event} />}
      />
    </>
  );
}
