import { FolderCheck } from "lucide-react";
import { useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Page, Row, Rows, Section } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { toast } from "@/components/Toasts";

export function TrustedFolders() {
  const folders = useRead("trustedFolders", null);
  const revoke = useAction("revokeTrust", {
    onSuccess: ({ stillTrustedBy }) =>
      stillTrustedBy && toast("It is still trusted", `It lies inside ${stillTrustedBy}.`),
  });
  return (
    <Page>
      <Section
        title="Trusted folders"
        hint="Agents, checks and git run only in these, and in the folders below them."
      >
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
