import { ArrowLeft, FolderOpen, FolderSearch, Settings } from "lucide-react";
import { useState } from "react";
import { onDesktop } from "@/api/desktop";
import { openFolder } from "@/api/navigation";
import { useAction, useRead, useTask } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { Page } from "@/components/Layout";
import { Logo } from "@/components/Logo";
import { Loaded } from "@/components/States";
import { PaletteButton } from "@/features/palette/PaletteButton";
import { lazyNamed } from "@/lib/lazy";
import { SampleOffer } from "./SampleOffer";
import { Workspaces } from "./Workspaces";

const SettingsTab = lazyNamed("SettingsTab", () => import("../settings/SettingsTab"));

function Welcome() {
  return (
    <div className="flex flex-col items-center pt-[9vh] pb-8 text-center">
      <Logo className="size-18" />
      <h2 className="mt-4 font-semibold text-xl tracking-tight">
        List your tasks, press Start, go to bed
      </h2>
      <p className="mt-2 max-w-md text-balance text-prose text-soft">
        A team of agents works through them on your repository. In the morning you see what was
        proved, and land it.{" "}
        {onDesktop ? "Open a folder to begin." : "Open a folder on your computer to begin."}
      </p>
    </div>
  );
}

export function HomePage() {
  const workspaces = useRead("workspaces", null, { fresh: true });
  const [inSettings, setInSettings] = useState(false);
  const open = useTask(openFolder);
  const rebuild = useAction("rebuildWorkspaces");
  const commands = [
    { label: "Open a folder…", icon: FolderOpen, key: "o", run: () => open.mutate() },
    { label: "Settings", icon: Settings, key: ",", run: () => setInSettings(true) },
    {
      label: "Find workspaces missing from the list",
      icon: FolderSearch,
      run: () => rebuild.mutate(null),
    },
  ];
  return (
    <div className="pane bg-surface">
      <header className="flex h-14 shrink-0 items-center gap-2 border-b px-4 sm:h-12">
        <Logo className="size-6" />
        <h1 className="grow font-semibold text-lg sm:text-prose">AutoDev</h1>
        {onDesktop && (
          <>
            <PaletteButton groups={{ AutoDev: commands }} />
            {inSettings ? (
              <IconButton
                label="Back to workspaces"
                icon={ArrowLeft}
                onClick={() => setInSettings(false)}
              />
            ) : (
              <IconButton label="Settings" icon={Settings} onClick={() => setInSettings(true)} />
            )}
            <Button variant="primary" icon={FolderOpen} onClick={() => open.mutate()}>
              Open a folder
            </Button>
          </>
        )}
      </header>
      <main className="pane">
        {inSettings ? (
          <SettingsTab />
        ) : (
          <Loaded query={workspaces}>
            {(workspaces) => (
              <Page>
                {workspaces.length > 0 ? <Workspaces workspaces={workspaces} /> : <Welcome />}
                {onDesktop && <SampleOffer />}
              </Page>
            )}
          </Loaded>
        )}
      </main>
    </div>
  );
}
