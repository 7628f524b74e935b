import clsx from "clsx";
import { Bell, FolderX, ListX, Lock } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { WorkspaceSummary } from "@/api/generated";
import { openProject } from "@/api/navigation";
import { useTask } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Dialog } from "@/components/Dialog";
import { Menu } from "@/components/Menu";
import { StatusBadge } from "@/components/StatusBadge";
import { toastError, toastUndo } from "@/components/Toasts";
import { isActive } from "@/features/project/run";
import { isOpen } from "@/features/tasks/backlog";
import { stopEverything } from "@/features/trust/StopEverything";
import { age, billed, plural } from "@/lib/format";

/** The workspace as its tasks stand, unless its own run is the one at work or there are none open. */
function withTasks(workspace: WorkspaceSummary): WorkspaceSummary {
  const { backlog, openNotices, turns } = workspace;
  if (!backlog || isActive(workspace) || !(isOpen(backlog) || turns === 0)) return workspace;
  return {
    ...workspace,
    status: backlog.status,
    turn: null,
    cause: [backlog.headline, backlog.cause].filter(Boolean).join(" "),
    spend: backlog.spend,
    openNotices: openNotices + backlog.openNotices,
  };
}

function lastWord({ missing, path, cause, status, turn }: WorkspaceSummary): string {
  if (missing) return `${path} was moved or deleted.`;
  if (status === "running" && turn) return `It is ${turn}'s turn.`;
  return cause?.replaceAll("`", "") ?? path;
}

export function WorkspaceRow(props: { workspace: WorkspaceSummary }) {
  const workspace = withTasks(props.workspace);
  const { path, name, status, missing, trusted, openNotices, turns, spend, updatedAt } = workspace;
  const [asking, setAsking] = useState(false);
  const forget = useTask(async () => {
    if (asking) await stopEverything(path);
    await call("forgetWorkspace", { path });
    if (!missing)
      toastUndo(`${name} was removed from the list`, () => call("addWorkspace", { path }));
  });
  const remove = () => (isActive(workspace) ? setAsking(true) : forget.mutate());
  return (
    <div className={clsx("flex items-center hover:bg-hover", onDesktop && "pr-2")}>
      <button
        type="button"
        data-workspace
        title={path}
        onClick={() => openProject(path).catch(toastError)}
        className="grid min-w-0 grow grid-cols-[1fr_auto] items-center gap-x-4 gap-y-0.5 px-4 py-3 text-left -outline-offset-2"
      >
        <span className="flex min-w-0 items-center gap-x-2 gap-y-1 max-sm:flex-wrap">
          <span className="truncate font-medium text-prose">{name}</span>
          {missing ? (
            <Badge tone="bad" icon={FolderX}>
              Folder missing
            </Badge>
          ) : (
            <StatusBadge status={status} />
          )}
          {openNotices > 0 && <Badge icon={Bell}>{plural(openNotices, "notice")}</Badge>}
          {!trusted && !missing && <Badge icon={Lock}>Read-only</Badge>}
        </span>
        <span className="text-right text-soft tabular-nums">
          {(turns > 0 || spend.costUsd > 0) && billed(spend)}
        </span>
        <span className="line-clamp-2 text-muted wrap-anywhere sm:line-clamp-1">
          {lastWord(workspace)}
        </span>
        <time dateTime={updatedAt} className="text-right text-muted text-sm">
          {age(updatedAt)}
        </time>
      </button>
      {onDesktop && (
        <Menu
          label={`More for ${name}`}
          items={[{ label: "Remove from this list", icon: ListX, run: remove }]}
        />
      )}
      {asking && (
        <Dialog
          title={`${name} is still running`}
          description="Off the list it would go on working and spending, with no tray item and no phone to show it."
          onClose={() => setAsking(false)}
          confirm={{ label: "Stop and remove", busy: forget.isPending, run: () => forget.mutate() }}
        />
      )}
    </div>
  );
}
