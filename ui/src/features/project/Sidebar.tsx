import * as Tabs from "@radix-ui/react-tabs";
import { ChevronLeft, House } from "lucide-react";
import { useId } from "react";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { openHome, showInPlace } from "@/api/navigation";
import { Button } from "@/components/Button";
import { Logo } from "@/components/Logo";
import { Prose } from "@/components/Prose";
import { useHasUnsavedText } from "@/features/goal/drafts";
import { PaletteButton } from "@/features/palette/PaletteButton";
import { OtherTasks } from "@/features/tasks/OtherTasks";
import { hasOnlyTasks } from "./run";
import { type Tab, tabGroups } from "./tabs";
import { useProjectCommands } from "./useProjectCommands";
import type { TabName } from "./view";

function Heading({ run: { task, name, path } }: { run: RunStatus }) {
  if (!task) {
    return (
      <div className="mb-1 flex h-12 shrink-0 items-center gap-2 px-1.5 max-sm:hidden">
        <Logo className="size-6" />
        <h1 title={path} className="truncate font-semibold text-prose">
          {name}
        </h1>
      </div>
    );
  }
  return (
    <div className="shrink-0 pt-2.5 pb-3 max-sm:hidden">
      <Button variant="ghost" icon={ChevronLeft} onClick={() => showInPlace(task.project, "Tasks")}>
        All tasks
      </Button>
      <h1 title={task.title} className="mt-1.5 line-clamp-3 px-2.5 font-semibold wrap-anywhere">
        <Prose>{task.title}</Prose>
      </h1>
    </div>
  );
}

/** How many things in a tab wait for the user. */
function waitingIn(tab: TabName, { openNotices, backlog }: RunStatus): number {
  if (tab === "Tasks" && backlog) return backlog.counts.needsYou + Number(backlog.planAwaits);
  return tab === "Notices" ? openNotices + (backlog?.openNotices ?? 0) : 0;
}

function Trigger({ tab: { name, icon: Icon }, run }: { tab: Tab; run: RunStatus }) {
  const countId = useId();
  const unsaved = useHasUnsavedText();
  const waiting = waitingIn(name, run);
  return (
    <Tabs.Trigger
      value={name}
      aria-describedby={waiting > 0 ? countId : undefined}
      className="group relative flex shrink-0 items-center font-medium text-soft -outline-offset-2 max-sm:h-14 max-sm:min-w-fit max-sm:grow max-sm:basis-0 max-sm:flex-col max-sm:justify-center max-sm:gap-1 max-sm:px-2 max-sm:text-xs max-sm:aria-selected:text-accent sm:h-7.5 sm:gap-2.5 sm:rounded-md sm:px-2.5 sm:aria-selected:bg-selected sm:aria-selected:text-ink sm:hover:bg-ink/5"
    >
      <Icon className="text-muted group-aria-selected:text-inherit max-sm:size-5" />
      {name}
      {name === "Goal" && unsaved && (
        <span aria-hidden className="ml-auto text-warn text-xs">
          Unsaved
        </span>
      )}
      {waiting > 0 && (
        <span
          id={countId}
          aria-hidden
          className="ml-auto min-w-4.5 rounded-full bg-solid px-1 text-on-solid text-xs/4.5 max-sm:absolute max-sm:top-1 max-sm:left-1/2"
        >
          {waiting}
        </span>
      )}
    </Tabs.Trigger>
  );
}

/** The tabs: down the side of a window, and along the bottom of a phone. */
export function Sidebar({ run }: { run: RunStatus }) {
  const commands = useProjectCommands(run);
  const groups = tabGroups(run);
  const triggers = (tabs: Tab[]) =>
    tabs.map((tab) => <Trigger key={tab.name} tab={tab} run={run} />);
  return (
    <nav
      aria-label="Project"
      className="flex shrink-0 flex-col max-sm:border-t max-sm:pb-[env(safe-area-inset-bottom)] sm:w-44 sm:p-2 lg:w-52"
    >
      <Heading run={run} />
      <div className="min-h-0 grow overflow-auto">
        <Tabs.List aria-label="Views" className="flex gap-px sm:flex-col">
          {triggers(groups.project)}
          {!run.task && !hasOnlyTasks(run) && (
            <span aria-hidden className="px-2.5 pt-4 pb-1 text-muted text-sm max-sm:hidden">
              In your checkout
            </span>
          )}
          {hasOnlyTasks(run) && <span aria-hidden className="h-3 max-sm:hidden" />}
          {triggers(groups.run)}
        </Tabs.List>
        {run.task && onDesktop && <OtherTasks shown={run.task.id} />}
      </div>
      <div className="flex shrink-0 flex-col gap-px max-sm:hidden">
        {onDesktop && <PaletteButton groups={commands} />}
        <Button variant="ghost" icon={House} className="gap-2.5" onClick={openHome}>
          <span className="grow text-left">Workspaces</span>
        </Button>
      </div>
    </nav>
  );
}
