import { FlaskConical } from "lucide-react";
import { call } from "@/api/call";
import { openProject } from "@/api/navigation";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";

export function SampleOffer() {
  const sample = useTask(async () => {
    const folder = await call("createBacklogDemo", null);
    await call("startBacklog", {}, folder);
    await openProject(folder);
  });
  return (
    <div className="flex items-center gap-4 rounded-lg border bg-sunken px-4 py-3 text-left">
      <p className="grow text-muted">
        <span className="block font-medium text-ink">See a whole night first</span>
        The sample's agents are scripted, so it needs no account and costs nothing. The loop, the
        checks and the audit are real.
      </p>
      <Button icon={FlaskConical} busy={sample.isPending} onClick={() => sample.mutate()}>
        Run the sample
      </Button>
    </div>
  );
}
