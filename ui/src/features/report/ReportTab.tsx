import { ShieldCheck, Sunrise } from "lucide-react";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Page, Section } from "@/components/Layout";
import { Empty, Loaded } from "@/components/States";
import { PullRequestSection } from "@/features/forge/PullRequestSection";
import { NoticeCard } from "@/features/notices/NoticeCard";
import { isActive, isChangeable } from "@/features/project/run";
import { showDialog, showMark } from "@/features/project/view";
import { Criteria } from "./Criteria";
import { Gaps } from "./Gaps";
import { Outcome } from "./Outcome";
import { Proof } from "./Proof";
import { SpendTable } from "./SpendTable";
import { Timeline } from "./Timeline";
import { Work } from "./Work";

export function ReportTab({ run }: { run: RunStatus }) {
  const query = useRead("report", null, { fresh: true });
  const { data: spans = [] } = useRead("timeline", null);
  const prove = onDesktop && run.trusted && !run.task && (
    <Button icon={ShieldCheck} onClick={() => showDialog("prove")}>
      Prove a branch
    </Button>
  );
  return (
    <Loaded query={query}>
      {(report) =>
        report.status === "idle" && !report.reason && report.turns === 0 ? (
          <Empty icon={Sunrise} title="Nothing to report yet" actions={prove}>
            After a run, this page says why it ended, what was proved and what it cost.
          </Empty>
        ) : (
          <Page>
            <Outcome report={report} run={run}>
              <Criteria criteria={report.criteria} />
              <Gaps report={report} onOpen={showMark} />
            </Outcome>
            <PullRequestSection report={report} />
            <Proof report={report} canCheck={isChangeable(run) && !isActive(run)} />
            {report.notices.length > 0 && (
              <Section title="Waiting for you">
                {report.notices.map((notice) => (
                  <NoticeCard key={notice.id} notice={notice} />
                ))}
              </Section>
            )}
            <Timeline spans={spans} seconds={report.seconds} />
            <Work report={report} />
            <SpendTable report={report} />
          </Page>
        )
      }
    </Loaded>
  );
}
