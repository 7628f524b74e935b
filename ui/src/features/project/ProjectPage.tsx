import * as Tabs from "@radix-ui/react-tabs";
import { FolderX, House, Lock, RotateCw } from "lucide-react";
import { useEffect, useState } from "react";
import { onDesktop } from "@/api/desktop";
import type { ApiError, RunStatus } from "@/api/generated";
import { keepThroughReload, openHome, showInPlace } from "@/api/navigation";
import { preload, useRead } from "@/api/queries";
import { Boundary } from "@/components/Boundary";
import { Button } from "@/components/Button";
import { NextStep } from "@/components/NextStep";
import { Prose } from "@/components/Prose";
import { Empty, Loading } from "@/components/States";
import { NeedsYou } from "@/features/needs/NeedsYou";
import { useNeedsSetup, useSavedSetup } from "@/features/setup/setupForm";
import { BacklogHeader } from "@/features/tasks/BacklogHeader";
import { useDroppedImages } from "@/features/thread/useDroppedImages";
import { useStore } from "@/lib/store";
import { Dialogs } from "./Dialogs";
import { Header } from "./Header";
import { Sidebar } from "./Sidebar";
import { firstTab, isAboutTasks, tabsOf } from "./tabs";
import { showDialog, showTab, type TabName, view } from "./view";

function Frame({ run }: { run: RunStatus }) {
  const [opened] = useState(run);
  const wanted = useStore(view).tab ?? firstTab(opened);
  const isHere = tabsOf(run).some(({ name }) => name === wanted);
  // Where there are only tasks, their page is the report.
  const tab = isHere ? wanted : run.task ? "Thread" : "Tasks";
  useDroppedImages();
  useSavedSetup(run, tab === "Thread");
  useEffect(() => {
    if (onDesktop && !opened.trusted) showDialog("trust");
  }, [opened]);
  // An action on a task's page can lead to a tab that only its project has.
  const elsewhere = isHere ? undefined : run.task?.project;
  useEffect(() => {
    if (elsewhere) showInPlace(elsewhere, wanted);
  }, [elsewhere, wanted]);
  const chosen = useStore(view).tab;
  useEffect(() => {
    if (chosen === tab) keepThroughReload(tab);
  }, [chosen, tab]);
  const settingUp = useNeedsSetup(run) && tab === "Thread";

  return (
    <Tabs.Root
      value={tab}
      onValueChange={(name) => showTab(name as TabName)}
      // A closing dialog gives the focus back to a tab, which must not bring that tab back.
      activationMode="manual"
      orientation={onDesktop ? "vertical" : "horizontal"}
      className="flex min-h-0 grow max-sm:flex-col-reverse"
    >
      <Sidebar run={run} />
      <div className="pane overflow-hidden bg-surface sm:my-2 sm:mr-2 sm:rounded-lg sm:border sm:shadow-control">
        {isAboutTasks(run, tab) && !settingUp ? (
          <BacklogHeader run={run} />
        ) : (
          <Header run={run} settingUp={settingUp} />
        )}
        <main className="pane">
          <NeedsYou run={run} tab={tab} />
          {tabsOf(run).map(({ name, Panel, needsTrust }) => (
            <Tabs.Content key={name} value={name} tabIndex={-1} className="pane">
              <Boundary>
                {needsTrust && !run.trusted ? (
                  <Empty icon={Lock} title="Trust this folder to see this">
                    It takes git, and nothing runs in a folder that is open read-only.
                  </Empty>
                ) : (
                  <Panel run={run} />
                )}
              </Boundary>
            </Tabs.Content>
          ))}
        </main>
      </div>
      <Dialogs run={run} />
    </Tabs.Root>
  );
}

function Unopened({ error, retry }: { error: ApiError; retry(): void }) {
  const actions = (
    <>
      <Button icon={RotateCw} onClick={() => retry()}>
        Try again
      </Button>
      <Button icon={House} onClick={openHome}>
        Workspaces
      </Button>
    </>
  );
  return (
    <main className="pane bg-surface">
      <Empty icon={FolderX} title="This project cannot be opened" actions={actions}>
        <p role="alert">
          <Prose>{error.message}</Prose> <NextStep error={error} />
        </p>
      </Empty>
    </main>
  );
}

/** Fetches what the page opens on, so that it is drawn once and not in three steps. */
export async function preloadProject() {
  const [run] = await Promise.all([preload("status", null), preload("team", null)]);
  if (!run) return;
  const tab = tabsOf(run).find(({ name }) => name === firstTab(run));
  await tab?.Panel.preload?.();
}

export function ProjectPage() {
  const { data: run, error, refetch } = useRead("status", null, { fresh: true });
  // A phone that is out of touch keeps what it last saw.
  if (error && (!run || onDesktop || error.kind !== "system")) {
    return <Unopened error={error} retry={refetch} />;
  }
  return run ? <Frame run={run} /> : <Loading />;
}
