import { CircleCheck, CircleX, RotateCw, TriangleAlert } from "lucide-react";
import { useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Page, Row, Rows, Section } from "@/components/Layout";
import { NextStep } from "@/components/NextStep";
import { Prose } from "@/components/Prose";
import { Loaded } from "@/components/States";

const marks = {
  ok: <CircleCheck role="img" aria-label="Fine" className="mt-0.5 text-good" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 text-warn" />,
  fault: <CircleX role="img" aria-label="Fault" className="mt-0.5 text-bad" />,
};

export function DoctorPane() {
  const query = useRead("doctor", null, { fresh: true });
  const again = (
    <Button icon={RotateCw} busy={query.isFetching} onClick={() => query.refetch()}>
      Check again
    </Button>
  );
  return (
    <Page>
      <Section
        title="Health"
        hint="Whether this machine and this project are ready for a night's run."
        actions={again}
      >
        <Rows>
          <Loaded query={query}>
            {(findings) =>
              findings.map(({ health, message, mend: fix, action }, index) => (
                <Row key={index} top>
                  {marks[health]}
                  <div className="min-w-0 wrap-anywhere">
                    <Prose>{message}</Prose>
                    <p className="text-muted">
                      {fix && <NextStep error={{ hint: fix, action: action ?? undefined }} />}
                    </p>
                  </div>
                </Row>
              ))
            }
          </Loaded>
        </Rows>
      </Section>
    </Page>
  );
}
