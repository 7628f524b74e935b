import { Play, Unplug } from "lucide-react";
import { call } from "@/api/call";
import type { WorkspaceSummary } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Rows, Section } from "@/components/Layout";
import { isActive, offered } from "@/features/project/run";
import { plural } from "@/lib/format";
import { moveFocusWithArrows } from "@/lib/keys";
import { WorkspaceRow } from "./WorkspaceRow";

const groups = ["Needs you", "At work", "At rest"] as const;

function groupOf({ needsUser, status, backlog }: WorkspaceSummary): (typeof groups)[number] {
  if (needsUser) return "Needs you";
  return isActive({ status }) || (backlog && isActive(backlog)) ? "At work" : "At rest";
}

const isResumable = (work?: Pick<WorkspaceSummary, "status" | "actions">) =>
  work?.status === "interrupted" && offered(work, "resume") !== undefined;

function ResumeOffer({ interrupted }: { interrupted: WorkspaceSummary[] }) {
  const resume = useTask(() =>
    Promise.all(
      interrupted.flatMap((one) => [
        isResumable(one) && call("start", { until: null, confirm: false }, one.path),
        isResumable(one.backlog) && call("startBacklog", { keepTime: true }, one.path),
      ]),
    ),
  );
  if (interrupted.length === 0) return null;
  const button = (
    <Button variant="primary" icon={Play} busy={resume.isPending} onClick={() => resume.mutate()}>
      {interrupted.length > 1 ? "Resume them" : "Resume it"}
    </Button>
  );
  return (
    <Callout
      tone="warn"
      icon={Unplug}
      title={`${plural(interrupted.length, "run was", "runs were")} interrupted, perhaps by a restart`}
      actions={button}
    >
      {interrupted.map(({ name }) => name).join(", ")}
    </Callout>
  );
}

export function Workspaces({ workspaces }: { workspaces: WorkspaceSummary[] }) {
  const newestFirst = workspaces.toSorted(
    (a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt),
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of its buttons
    <div className="space-y-6" onKeyDown={moveFocusWithArrows("[data-workspace]")}>
      <ResumeOffer
        interrupted={workspaces.filter(
          (one) => !one.missing && (isResumable(one) || isResumable(one.backlog)),
        )}
      />
      {groups.map((group) => {
        const members = newestFirst.filter((workspace) => groupOf(workspace) === group);
        return (
          members.length > 0 && (
            <Section key={group} title={group}>
              <Rows>
                {members.map((workspace) => (
                  <WorkspaceRow key={workspace.path} workspace={workspace} />
                ))}
              </Rows>
            </Section>
          )
        );
      })}
    </div>
  );
}
