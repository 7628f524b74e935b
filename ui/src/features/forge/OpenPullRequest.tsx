import { GitPullRequestArrow, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { onDesktop } from "@/api/desktop";
import type { PullRequestPreview } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Checkbox, Field, Input } from "@/components/Fields";
import { Prose } from "@/components/Prose";
import { Loading } from "@/components/States";
import { toast, toastWarnings } from "@/components/Toasts";
import { showDialog } from "@/features/project/view";
import { Body } from "./Body";
import { Commits } from "./Commits";

const verb = (updates: boolean) => (updates ? "Update pull request" : "Open pull request");

export function PullRequestButton() {
  const report = useRead("report", null, { enabled: onDesktop }).data;
  if (!onDesktop || !report?.changes?.canLand) return null;
  return (
    <Button icon={GitPullRequestArrow} onClick={() => showDialog("pullRequest")}>
      {verb(report.pullRequest?.state === "open")}
    </Button>
  );
}

function describe({ branch, remote, base, repository, updates }: PullRequestPreview): string {
  const then =
    updates === null
      ? `opens a pull request into ${base} of ${repository}`
      : `updates pull request ${updates}, keeping what people added`;
  return `This pushes ${branch} to ${remote} with your login, never with force, and ${then}.`;
}

export function PullRequestDialog({ onClose }: { onClose(): void }) {
  const query = useRead("pullRequestPreview", {}, { fresh: true });
  const preview = query.data;
  const [draft, setDraft] = useState(false);
  const [remoteBranch, setRemoteBranch] = useState("");
  const open = useAction("openPullRequest", {
    inline: true,
    refreshes: ["report", "pullRequestPreview"],
    onSuccess(published) {
      const done = { opened: "is open", updated: "is updated", unchanged: "has all of this work" };
      const title = `Pull request ${published.number} ${done[published.outcome]}`;
      toast(title, published.url);
      toastWarnings(title, published);
      onClose();
    },
  });
  const label = verb(typeof preview?.updates === "number");
  const nameIsTaken = open.error?.kind === "conflict" && preview?.updates === null;
  return (
    <Dialog
      title={label}
      size="medium"
      description={preview && describe(preview)}
      onClose={onClose}
      error={open.error ?? query.error}
      confirm={{
        label,
        disabled: !preview,
        busy: open.isPending,
        run: () => open.mutate({ draft, remoteBranch, commit: preview?.commit }),
      }}
    >
      {query.isPending && <Loading />}
      {preview && (
        <>
          {preview.warnings.map((warning) => (
            <Callout
              key={warning}
              tone="warn"
              icon={TriangleAlert}
              title={<Prose>{warning}</Prose>}
            />
          ))}
          <Commits commits={preview.commits} />
          <Checkbox
            checked={draft || preview.draft}
            disabled={preview.draft}
            onChange={(event) => setDraft(event.target.checked)}
          >
            {preview.draft
              ? "A draft, until the run is verified with no doubts"
              : "Make it a draft"}
          </Checkbox>
          {(nameIsTaken || remoteBranch) && (
            <Field label="Another name for the branch on the remote">
              {(id) => (
                <Input
                  id={id}
                  placeholder={`${preview.branch}-mine`}
                  value={remoteBranch}
                  onChange={(event) => setRemoteBranch(event.target.value)}
                />
              )}
            </Field>
          )}
          <section aria-label="Preview" className="card space-y-2 px-4 py-3">
            <h3 className="font-semibold text-lg wrap-anywhere">{preview.title}</h3>
            <Body preview={preview} />
          </section>
        </>
      )}
    </Dialog>
  );
}
