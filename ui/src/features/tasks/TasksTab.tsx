import {
  BookOpen,
  FolderInput,
  GitBranch,
  GitMerge,
  type LucideIcon,
  ShieldCheck,
} from "lucide-react";
import { useState } from "react";
import { onDesktop } from "@/api/desktop";
import type { BacklogReport, RunStatus, TaskRow } from "@/api/generated";
import { useRead, useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Page } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { FromIssues } from "@/features/forge/IssuePicker";
import { OpenAllPullRequests } from "@/features/forge/TaskPullRequests";
import { useForgeWatch } from "@/features/forge/useForgeWatch";
import { showDialog } from "@/features/project/view";
import { Editable } from "@/features/trust/Editable";
import { moveFocusWithArrows } from "@/lib/keys";
import { AddTasks } from "./AddTasks";
import { EditTaskDialog } from "./EditTaskDialog";
import { grouped, landable } from "./groups";
import { forgetLanding, LandAll, LandingOutcome, landTasks, useLastLanding } from "./Landing";
import { ListReviewCard, ReviewListButton } from "./ListReviewCard";
import { HoldUp, Overview } from "./Overview";
import { OwnRun } from "./OwnRun";
import { PlanCard } from "./PlanCard";
import { Reader } from "./Reader";
import { TaskGroup } from "./TaskGroup";
import { BacklogTrial } from "./Trial";
import { UndoDialog } from "./UndoDialog";

const promises: [icon: LucideIcon, title: string, text: string][] = [
  [
    GitBranch,
    "Keep working",
    "Each task has a branch and a worktree of its own. Your checkout is not touched.",
  ],
  [
    ShieldCheck,
    "Each is proved",
    "The checks and an auditor stand behind every task, or it tells you why not.",
  ],
  [
    GitMerge,
    "Land in one click",
    "They are merged and checked during the night, so landing takes no time.",
  ],
];

function Promises() {
  return (
    <ul className="grid gap-x-6 gap-y-4 px-1 pt-2 sm:grid-cols-3">
      {promises.map(([Icon, title, text]) => (
        <li key={title}>
          <p className="flex items-center gap-2 font-medium">
            <Icon className="text-accent" />
            {title}
          </p>
          <p className="mt-1 text-muted">{text}</p>
        </li>
      ))}
    </ul>
  );
}

function Tasks({ run, backlog }: { run: RunStatus; backlog: BacklogReport }) {
  const { tasks, plan, review, landing, base } = backlog;
  const [editing, setEditing] = useState<string>();
  const [undoing, setUndoing] = useState<TaskRow>();
  const [reading, setReading] = useState(false);
  const queue = useTask(landTasks, { refreshes: ["backlog"] });
  const last = useLastLanding(backlog);
  const { needs, asks, proved, read, running, queue: queued, closed } = grouped(tasks);
  const ready = tasks.filter((task) => proved.includes(task) || read.includes(task));
  const land = (ids: string[]) => queue.mutate({ ids });
  const handlers = { edit: setEditing, land, undo: setUndoing };
  const landEach = (ids: string[]) => queue.mutate({ ids, all: true });
  const unproved =
    last?.request.all || !onDesktop
      ? undefined
      : last?.landings.find((landing) => landing.needsConfirmation);
  useForgeWatch(tasks.some((task) => task.pullRequest?.state === "open" || task.pullRequestNote));
  const landProps = { progress: landing, busy: queue.isPending, land: landEach };
  const landAll = (primary: boolean) => (
    <>
      {onDesktop && <OpenAllPullRequests ready={ready} />}
      <LandAll label="Land all" primary={primary} ready={landable(ready, tasks)} {...landProps} />
    </>
  );
  const onProved = (
    <Editable>
      {read.length === 0 ? (
        landAll(true)
      ) : (
        <LandAll label="Land these" primary ready={landable(proved, tasks)} {...landProps} />
      )}
    </Editable>
  );
  const onRead = (
    <Editable>
      <Button icon={BookOpen} onClick={() => setReading(true)}>
        Read
      </Button>
      {landAll(proved.length === 0)}
    </Editable>
  );
  const onQueued = !review && queued.some((task) => !task.run) && (
    <Editable>
      <ReviewListButton />
    </Editable>
  );
  return (
    <Page>
      <div className="space-y-4">
        {tasks.length > 0 ? (
          <Overview backlog={backlog} />
        ) : (
          <h2 className="font-semibold text-lg tracking-tight sm:text-xl">
            What should be done by the morning?
          </h2>
        )}
        <BacklogTrial backlog={backlog} />
        {backlog.moved && (
          <Callout tone="warn" icon={FolderInput} title="Tasks were left behind">
            {backlog.moved}
          </Callout>
        )}
        <HoldUp run={run} backlog={backlog} />
        {unproved && (
          <Dialog
            title={`Land “${unproved.title}” anyway?`}
            description={unproved.reason}
            onClose={forgetLanding}
            confirm={{
              label: "Land anyway",
              variant: "danger",
              run: () => queue.mutate({ ids: [unproved.id], unproved: [unproved.id] }),
            }}
          />
        )}
        {last && !unproved && (
          <LandingOutcome landings={last.landings} base={base} onClose={forgetLanding} />
        )}
        <Editable className="">
          <AddTasks mayPlan={onDesktop && !plan} />
          <div className="flex flex-wrap items-start gap-x-1">
            <FromIssues />
            {onDesktop && tasks.length === 0 && (
              <Button variant="ghost" icon={ShieldCheck} onClick={() => showDialog("prove")}>
                Prove a branch
              </Button>
            )}
          </div>
        </Editable>
        {plan && (
          <Editable className="">
            <PlanCard key={plan.id} plan={plan} />
          </Editable>
        )}
        {review && (
          <Editable className="">
            <ListReviewCard review={review} />
          </Editable>
        )}
        {tasks.length === 0 && !plan && <Promises />}
      </div>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the arrows only move among its buttons */}
      <div className="space-y-5" onKeyDown={moveFocusWithArrows("[data-task]:enabled")}>
        <TaskGroup title="Needs you" tasks={needs} {...handlers} />
        <TaskGroup title="Needs an answer" tasks={asks} {...handlers} />
        <TaskGroup
          title="Proved"
          tasks={proved}
          actions={onProved}
          landing={landing?.task}
          {...handlers}
        />
        <TaskGroup
          title="To read"
          tasks={read}
          actions={onRead}
          landing={landing?.task}
          {...handlers}
        />
        <TaskGroup title="Running" tasks={running} {...handlers} />
        <TaskGroup title="Up next" tasks={queued} actions={onQueued} reorderable {...handlers} />
        <OwnRun run={run} />
        <TaskGroup title="Landed and dropped" tasks={closed} first={5} {...handlers} />
      </div>
      {reading && <Reader tasks={read} onClose={() => setReading(false)} />}
      {undoing && <UndoDialog task={undoing} onClose={() => setUndoing(undefined)} />}
      {editing && (
        <EditTaskDialog id={editing} tasks={tasks} onClose={() => setEditing(undefined)} />
      )}
    </Page>
  );
}

export function TasksTab({ run }: { run: RunStatus }) {
  const query = useRead("backlog", null, { fresh: true });
  return <Loaded query={query}>{(backlog) => <Tasks run={run} backlog={backlog} />}</Loaded>;
}
