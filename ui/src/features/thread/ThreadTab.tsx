import { MessagesSquare, Target } from "lucide-react";
import { call } from "@/api/call";
import type { RunStatus } from "@/api/generated";
import { Empty, Loading } from "@/components/States";
import { hasOnlyTasks, isActive, isClosed } from "@/features/project/run";
import { showTurn } from "@/features/project/view";
import { useNeedsSetup } from "@/features/setup/setupForm";
import { Editable } from "@/features/trust/Editable";
import { lazyNamed } from "@/lib/lazy";
import { Composer } from "./Composer";
import { Posts, postsOf } from "./Posts";
import { Presence } from "./Presence";
import { Queued } from "./Queued";

const FirstRun = lazyNamed("FirstRun", () => import("../setup/FirstRun"), Loading);

const newThread = () => postsOf((query) => call("thread", query));
let preloaded: ReturnType<typeof newThread> | undefined;

/** The list reads what is newer as soon as it is shown, so nothing stays out of date. */
export function preloadThread(): Promise<void> {
  preloaded = newThread();
  return preloaded.latest();
}

function openThread() {
  const thread = preloaded ?? newThread();
  preloaded = undefined;
  return thread;
}

function NoPosts({ run }: { run: RunStatus }) {
  if (hasOnlyTasks(run)) {
    return (
      <Empty icon={MessagesSquare} title="Each task has a thread of its own">
        Open a task to read it. From here you can write to all unfinished tasks at once, or give the
        team one goal to work on in your own checkout.
      </Empty>
    );
  }
  if (!run.hasGoal) {
    return (
      <Empty icon={Target} title="What should the team do?">
        Write the goal below, with how to tell that it is met. Then press Start.
      </Empty>
    );
  }
  return (
    <Empty icon={MessagesSquare} title={run.job ? "The first turn is under way" : "Ready to start"}>
      The team posts here as it works. The run goes on when you close this window.
    </Empty>
  );
}

export function ThreadTab({ run }: { run: RunStatus }) {
  const turnOpen = run.job?.participant != null;
  const restsSince = isActive(run) || isClosed(run) ? undefined : run.reason?.ts;
  if (useNeedsSetup(run)) return <FirstRun run={run} />;
  return (
    <>
      <Posts
        open={openThread}
        empty={<NoPosts run={run} />}
        unreadSince={turnOpen ? run.job?.startedAt : restsSince}
        onShowTurn={run.trusted ? showTurn : undefined}
      />
      <div className="column shrink-0 pt-2 pb-3 sm:pb-4">
        <Queued posts={run.queued} />
        <Presence run={run} />
        {!isClosed(run) && (
          <Editable>
            <Composer run={run} turnOpen={turnOpen} />
          </Editable>
        )}
      </div>
    </>
  );
}
