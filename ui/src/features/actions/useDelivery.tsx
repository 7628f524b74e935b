import { useState } from "react";
import { type Offer, pageProject } from "@/api/call";
import type { Delivery } from "@/api/generated";
import { Checkbox } from "@/components/Fields";
import { toast, toastError } from "@/components/Toasts";
import { offered, useRun } from "@/features/project/run";
import { startOrAsk } from "./startRun";

const startTasks: Offer = {
  kind: "start",
  label: "Start the tasks",
  origin: { project: pageProject, name: "startBacklog", argument: {} },
};

/**
 * With no daemon to act on it, what the user gives the team waits in a queue. `choice` offers to resume in the
 * same click, and `after` does that, or says that `what` has not reached the team.
 * `forTask`: it is for one of the project's tasks, and not for the run that the page shows.
 */
export function useDelivery(what: string, resumeByDefault = false, forTask = false) {
  const run = useRun();
  const [wanted, setWanted] = useState(resumeByDefault);
  const ownStart = run?.attended ? undefined : offered(run, "start", "resume");
  const goOn = forTask ? undefined : ownStart;
  return {
    choice: goOn && (
      <Checkbox checked={wanted} onChange={(event) => setWanted(event.target.checked)}>
        {goOn.label} the run too
      </Checkbox>
    ),
    async after({ delivered }: Delivery) {
      if (delivered || (run?.attended && !forTask)) return;
      if (forTask) toast(`${what} is queued`, "Its team gets it when the tasks go on.", startTasks);
      else if (goOn && wanted) await startOrAsk().catch(toastError);
      else toast(`${what} is queued`, "The team gets it when the run goes on.", goOn);
    },
  };
}
