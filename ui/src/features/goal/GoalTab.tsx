import { Archive } from "lucide-react";
import { Button } from "@/components/Button";
import { Page, Section } from "@/components/Layout";
import { showDialog } from "@/features/project/view";
import { Editable } from "@/features/trust/Editable";
import { PastRuns } from "./PastRuns";
import { TextEditor } from "./TextEditor";

export function GoalTab() {
  const newRun = (
    <Editable>
      <Button icon={Archive} onClick={() => showDialog("newRun")}>
        New run
      </Button>
    </Editable>
  );
  return (
    <Page>
      <TextEditor which="goal" />
      <TextEditor which="memory" />
      <Section
        title="Past runs"
        hint="A new run puts this one away, to be read here."
        actions={newRun}
      >
        <PastRuns />
      </Section>
    </Page>
  );
}
