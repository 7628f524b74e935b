import { Sunrise } from "lucide-react";
import type { RunStatus } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Page, Section } from "@/components/Layout";
import { Empty, Loaded } from "@/components/States";
import { PullRequestSection } from "@/features/forge/PullRequestSection";
import { NoticeCard } from "@/features/notices/NoticeCard";
import { isActive } from "@/features/project/run";
import { Outcome } from "./Outcome";
import { Proof } from "./Proof";
import { SpendTable } from "./SpendTable";
import { Timeline } from "./Timeline";
import { Work } from "./Work";

export function ReportTab({ run }: { run: RunStatus }) {
  const query = useRead("report", null, { fresh: true });
  const { data: spans = [] } = useRead("timeline", null);
  return (
    <Loaded query={query}>
      {(report) =>
        report.status === "idle" && !report.reason && report.turns === 0 ? (
          <Empty icon={Sunrise} title="Nothing to report yet">
            After a run, this page says why it ended, what was proved and what it cost.
          </Empty>
        ) : (
          <Page>
            <Outcome report={report} run={run} />
            <PullRequestSection report={report} />
            <Proof report={report} canCheck={run.trusted && !isActive(run)} />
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
