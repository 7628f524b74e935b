import { GitMerge, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { call, pageProject } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type {
  BacklogReport,
  LandingProgress,
  LandTasks,
  TaskLanding,
  TaskRow,
} from "@/api/generated";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Meter } from "@/components/Meter";
import { Prose } from "@/components/Prose";
import { plural } from "@/lib/format";
import { createStore, useStore } from "@/lib/store";
import { Output, splitCause } from "./Cause";

interface Landing {
  request: LandTasks;
  /** Unknown while it is under way, and for good if the page was left meanwhile. */
  landings?: TaskLanding[];
}

const KEPT = `landing:${pageProject}`;
/** The last landing and what it came to. It outlasts the tab, and a look at a task. */
const lastLanding = createStore<Landing | null>(JSON.parse(sessionStorage.getItem(KEPT) ?? "null"));
lastLanding.subscribe(() => sessionStorage.setItem(KEPT, JSON.stringify(lastLanding.get())));
const wasLeft = lastLanding.get();

export const forgetLanding = () => lastLanding.set(null);

export async function landTasks(request: LandTasks) {
  lastLanding.set({ request });
  try {
    const landings = await call(onDesktop ? "landTasks" : "landVerifiedTasks", request);
    lastLanding.set({ request, landings });
  } catch (error) {
    forgetLanding();
    throw error;
  }
}

function outcomeOf({ id, title, status, reason }: TaskRow): TaskLanding {
  const landed = status === "landed";
  const why = landed ? null : (reason ?? "Land it by itself to see why.");
  return { id, title, landed, reason: why, hint: null, needsConfirmation: false, warnings: [] };
}

/** It ends when a task that it tells of has moved on. */
export function useLastLanding({ tasks, landing }: BacklogReport) {
  const last = useStore(lastLanding);
  const rows = tasks.filter(({ id }) => last?.request.ids.includes(id));
  const isOver = last === wasLeft && landing === null;
  const landings = last?.landings ?? (isOver ? rows.map(outcomeOf) : undefined);
  const hasMovedOn = rows.some(({ status }) => ["queued", "running", "dropped"].includes(status));
  useEffect(() => {
    if (hasMovedOn) forgetLanding();
  }, [hasMovedOn]);
  return last && landings && { request: last.request, landings };
}

interface Props {
  label: string;
  primary: boolean;
  ready: TaskRow[];
  progress: LandingProgress | null;
  busy: boolean;
  land(ids: string[]): void;
}

export function LandAll({ label, primary, ready, progress, busy, land }: Props) {
  if (ready.length === 0) return <span className="text-muted">An earlier task lands first.</span>;
  return (
    <>
      {progress && primary && (
        <span role="status" className="flex items-center gap-2.5 text-muted text-sm tabular-nums">
          Landing {progress.done + 1} of {progress.total}
          <Meter label="Tasks landed" share={progress.done / progress.total} className="w-20" />
        </span>
      )}
      <Button
        variant={primary ? "primary" : "secondary"}
        icon={GitMerge}
        busy={busy || progress !== null}
        // Those that are shown, and none that completes in the meantime.
        onClick={() => land(ready.map(({ id }) => id))}
      >
        {ready.length === 1 ? "Land it" : label}
      </Button>
    </>
  );
}

interface OutcomeProps {
  landings: TaskLanding[];
  base: string | null;
  onClose(): void;
}

export function LandingOutcome({ landings, base, onClose }: OutcomeProps) {
  const left = landings.filter(({ landed }) => !landed).length;
  const landed = `Landed ${plural(landings.length - left, "task")} in ${base}`;
  const notes = landings.flatMap(({ id, title, reason, warnings }) =>
    [...(reason ? [`Left. ${reason}`] : []), ...warnings].map((note) => ({ id, title, note })),
  );
  return (
    <Callout
      role="status"
      tone={left > 0 ? "warn" : "good"}
      icon={left > 0 ? TriangleAlert : GitMerge}
      title={left > 0 ? `${landed}, and left ${left}.` : `${landed}. Nothing was pushed.`}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      {notes.length > 0 &&
        notes.map(({ id, title, note }) => {
          const [said, output] = splitCause(note);
          return (
            <div key={id + note}>
              <span className="font-medium text-ink">{title}:</span> <Prose>{said}</Prose>
              <Output text={output} />
            </div>
          );
        })}
    </Callout>
  );
}
