import { Play, Users } from "lucide-react";
import { call } from "@/api/call";
import { onDesktop } from "@/api/desktop";
import type { RunStatus } from "@/api/generated";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { ControlButton } from "@/features/project/ControlButton";
import { useStart } from "@/features/project/useRunControls";
import { showTab } from "@/features/project/view";
import { raises } from "./raise";

/** Whether the run has come to a stop that the user did not ask for, or may want to undo. */
export function isHalted({ status }: RunStatus): boolean {
  return status === "paused" || status === "crashed" || status === "interrupted";
}

/** The button that gets a halted run going again. */
export function Mend({ run }: { run: RunStatus }) {
  const start = useStart(run);
  const needed = raises(run);
  const raise = useTask(
    async () => {
      for (const { key, value } of needed) await call("setConfig", { key, value });
    },
    { onSuccess: start.run },
  );

  if (needed.length > 0) {
    if (!onDesktop) return <p className="text-soft">Raise the limit on your computer to go on.</p>;
    return (
      <Button variant="primary" icon={Play} busy={raise.isPending} onClick={() => raise.mutate()}>
        Raise to {needed.map(({ text }) => text).join(", ")} and resume
      </Button>
    );
  }
  if (!run.hasTeam && onDesktop) {
    return (
      <Button variant="primary" icon={Users} onClick={() => showTab("Team")}>
        Set up the team
      </Button>
    );
  }
  return <ControlButton primary control={{ ...start, label: "Resume the run" }} />;
}
