import { Button } from "@/components/Button";
import type { RunControl } from "./useRunControls";

export function ControlButton({ control, primary }: { control?: RunControl; primary?: boolean }) {
  if (!control) return null;
  const { label, icon, busy, run } = control;
  return (
    <Button variant={primary ? "primary" : "secondary"} icon={icon} busy={busy} onClick={run}>
      {label}
    </Button>
  );
}
