import { useState } from "react";
import type { Heard } from "@/api/generated";
import { Checkbox } from "@/components/Fields";
import { toast, toastError } from "@/components/Toasts";
import { offered, useRun } from "@/features/project/run";
import { startOrAsk } from "./startRun";

/**
 * With no daemon, what the user gives the team waits in a queue. `choice` offers to resume in the
 * same click, and `after` does that, or says that `what` has not reached the team.
 */
export function useDelivery(what: string, resumeByDefault = false) {
  const run = useRun();
  const [wanted, setWanted] = useState(resumeByDefault);
  const goOn = run?.daemon.alive ? undefined : offered(run, "start", "resume");
  return {
    choice: goOn && (
      <Checkbox checked={wanted} onChange={(event) => setWanted(event.target.checked)}>
        {goOn.label} the run too
      </Checkbox>
    ),
    async after({ delivered }: Heard) {
      if (delivered) return;
      if (goOn && wanted) await startOrAsk().catch(toastError);
      else toast(`${what} is queued`, "The team gets it when the run goes on.", goOn);
    },
  };
}
