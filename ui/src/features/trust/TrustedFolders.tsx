import { FolderCheck, TriangleAlert } from "lucide-react";
import { pageProject } from "@/api/call";
import type { WorkspaceSummary } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Page, Row, Rows, Section } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { toast } from "@/components/Toasts";
import { StopEverything } from "./StopEverything";

function StillWorking({ workspace: { name, path } }: { workspace: WorkspaceSummary }) {
  return (
    <Callout
      tone="warn"
      icon={TriangleAlert}
      title={`${name} is no longer trusted, but the work that had begun there is still going on.`}
      actions={<StopEverything path={path} />}
    />
  );
}

export function TrustedFolders() {
  // This window's own project has a card that says the same.
  const working = useRead("workspaces", null, { fresh: true }).data?.filter(
    ({ trusted, status, backlog, path }) =>
      !trusted && (status === "running" || backlog?.counts.running) && path !== pageProject,
  );
  const folders = useRead("trustedFolders", null);
  const revoke = useAction("revokeTrust", {
    refreshes: ["trustedFolders"],
    onSuccess: ({ stillTrustedBy }) =>
      stillTrustedBy && toast("It is still trusted", `It lies inside ${stillTrustedBy}.`),
  });
  return (
    <Page>
      <Section
        title="Trusted folders"
        hint="Agents, checks and git run only in these, and in the folders below them."
      >
        {working?.map((workspace) => (
          <StillWorking key={workspace.path} workspace={workspace} />
        ))}
        <Loaded query={folders}>
          {(folders) => (
            <Rows>
              {folders.length === 0 && <Row className="text-muted">No folder is trusted.</Row>}
              {folders.map((folder) => (
                <Row key={folder}>
                  <FolderCheck className="text-muted" />
                  <code className="grow text-sm wrap-anywhere">{folder}</code>
                  <Button
                    variant="danger"
                    aria-label={`Revoke ${folder}`}
                    onClick={() => revoke.mutate({ folder })}
                  >
                    Revoke
                  </Button>
                </Row>
              ))}
            </Rows>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
