import { Button } from "@/components/Button";
import type { RunControl } from "./useRunControls";

export function ControlButton({ control, primary }: { control?: RunControl; primary?: boolean }) {
  if (!control) return null;
  const { label, icon, busy, run } = control;
  return (
    <Button
      variant={primary ? "primary" : "secondary"}
      icon={icon}
      busy={busy}
      // Pause takes the place of Start at once, and would get the second half of a double click.
      onClick={({ detail }) => detail < 2 && run()}
    >
      {label}
    </Button>
  );
}
