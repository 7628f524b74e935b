import { BookmarkPlus, Flag, History } from "lucide-react";
import { useState } from "react";
import type { Checkpoint } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { DiffStat } from "@/components/DiffStat";
import { Toolbar } from "@/components/Layout";
import { Empty, Loaded } from "@/components/States";
import { DiffView } from "@/features/diff/DiffView";
import { useChangeable } from "@/features/project/run";
import { showDialog } from "@/features/project/view";
import { plural } from "@/lib/format";
import { CheckpointList } from "./CheckpointList";
import { RestoreDialog } from "./RestoreDialog";
import { UndoBar } from "./UndoBar";

const make = () => showDialog("checkpoint");

function Detail({ checkpoint }: { checkpoint: Checkpoint }) {
  const { id, label, from, stat } = checkpoint;
  const diff = useRead("diff", { type: "checkpoint", id }, { enabled: from !== undefined });
  const changeable = useChangeable();
  // Held apart from the selection, which a new checkpoint may move while the dialog is open.
  const [restoring, setRestoring] = useState<Checkpoint | null>(null);
  return (
    <div className="pane basis-0">
      <Toolbar>
        <h2 className="truncate font-medium">{label}</h2>
        <code className="text-muted text-sm max-lg:hidden">{id}</code>
        <span className="ml-1 flex grow">{stat.files > 0 && <DiffStat stat={stat} />}</span>
        {changeable && (
          <Button icon={History} onClick={() => setRestoring(checkpoint)}>
            Restore
          </Button>
        )}
      </Toolbar>
      {from ? (
        <Loaded query={diff}>{(diff) => <DiffView key={id} diff={diff} />}</Loaded>
      ) : (
        <Empty icon={Flag} title="This is the first checkpoint">
          There is none before it to compare with.
        </Empty>
      )}
      {restoring && (
        <RestoreDialog
          title={`Restore “${restoring.label}”?`}
          target={{ type: "checkpoint", id: restoring.id }}
          onClose={() => setRestoring(null)}
        />
      )}
    </div>
  );
}

function Browser({ checkpoints }: { checkpoints: Checkpoint[] }) {
  const changeable = useChangeable();
  const [chosen, setChosen] = useState<string | null>(null);
  const selected = checkpoints.find(({ id }) => id === chosen) ?? checkpoints[0];
  if (!selected) {
    return (
      <Empty
        icon={History}
        title="No checkpoints yet"
        actions={
          <Button icon={BookmarkPlus} onClick={make}>
            Make a checkpoint
          </Button>
        }
      >
        One is made when the run starts, and after each turn that changes a file.
      </Empty>
    );
  }
  return (
    <div className="flex min-h-0 grow max-md:flex-col">
      <div className="flex shrink-0 flex-col max-md:h-2/5 max-md:border-b md:w-60 md:border-r lg:w-80">
        <Toolbar>
          <span className="grow text-muted">{plural(checkpoints.length, "checkpoint")}</span>
          {changeable && (
            <IconButton
              label="Make a checkpoint"
              icon={BookmarkPlus}
              className="-mr-2"
              onClick={make}
            />
          )}
        </Toolbar>
        <CheckpointList checkpoints={checkpoints} selected={selected} onSelect={setChosen} />
      </div>
      <Detail checkpoint={selected} />
    </div>
  );
}

export function CheckpointsTab() {
  const query = useRead("checkpoints", null);
  const changeable = useChangeable();
  return (
    <Loaded query={query}>
      {({ checkpoints, undo }) => (
        <>
          {undo && changeable && <UndoBar undo={undo} />}
          <Browser checkpoints={checkpoints.toReversed()} />
        </>
      )}
    </Loaded>
  );
}
