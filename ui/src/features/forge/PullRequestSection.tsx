import { MessageSquareReply, RotateCw } from "lucide-react";
import { onDesktop } from "@/api/desktop";
import type { Feedback, Report } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { Row, Rows, Section } from "@/components/Layout";
import { toast } from "@/components/Toasts";
import { moment, plural } from "@/lib/format";
import { Note } from "./Note";
import { PullRequestStanding } from "./PullRequestStanding";
import { useForgeWatch } from "./useForgeWatch";

function tell({ reopened, comments, failedChecks, leftOut }: Feedback) {
  const given = `${plural(comments, "comment")} and ${plural(failedChecks, "failed check")}`;
  toast(reopened ? `The team has ${given}` : "There is no new feedback", leftOut ?? undefined);
}

export function PullRequestSection({ report }: { report: Report }) {
  const { pullRequest, pullRequestNote } = report;
  const check = useAction("refreshPullRequest", { refreshes: ["report"] });
  const feedback = useAction("pullRequestFeedback", { onSuccess: tell, refreshes: ["report"] });
  useForgeWatch(pullRequest?.state === "open" || pullRequestNote !== null);
  if (!pullRequest && !pullRequestNote) return null;
  return (
    <Section title="Pull request">
      <Rows>
        {pullRequest && (
          <Row className="flex-wrap">
            <PullRequestStanding pullRequest={pullRequest} />
            <span className="grow text-muted text-sm wrap-anywhere">
              Into {pullRequest.base}, as of {moment(pullRequest.checkedAt)}
            </span>
            {onDesktop && pullRequest.state === "open" && (
              <Button
                icon={MessageSquareReply}
                busy={feedback.isPending}
                onClick={() => feedback.mutate(null)}
              >
                Give the team the feedback
              </Button>
            )}
            {pullRequest.state !== "merged" && (
              <IconButton
                label="Check the pull request now"
                icon={RotateCw}
                busy={check.isPending}
                onClick={() => check.mutate(null)}
              />
            )}
          </Row>
        )}
        {pullRequestNote && (
          <Row className="text-soft">
            <Note text={pullRequestNote} />
          </Row>
        )}
      </Rows>
    </Section>
  );
}
