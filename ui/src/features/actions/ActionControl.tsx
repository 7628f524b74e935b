import { pageProject } from "@/api/call";
import type { Action } from "@/api/generated";
import { Button } from "@/components/Button";
import { CopyLine } from "@/components/CopyLine";
import { Prose } from "@/components/Prose";
import { canPerform, iconOf, usePerform } from "./perform";

/** An action of the core as a button, or as a command where only a terminal can do it. */
export function ActionControl({ action, primary }: { action: Action; primary?: boolean }) {
  const perform = usePerform();
  if (action.kind === "fix_sandbox") {
    const quoted = `\`${action.command}\``;
    const advice = action.advice.replace(quoted, "this command");
    return (
      <div className="w-full min-w-0 space-y-2">
        <p className="text-soft">
          <Prose>{advice}</Prose>
        </p>
        {action.advice.includes(quoted) && <CopyLine label="the command" text={action.command} />}
      </div>
    );
  }
  if ("command" in action) return <CopyLine label="the command" text={action.command} />;
  if (!pageProject) return null;
  if (!canPerform(action)) {
    return <span className="w-full text-soft">On your computer: {action.label}.</span>;
  }
  return (
    <Button
      variant={primary ? "primary" : "secondary"}
      icon={iconOf(action)}
      busy={perform.isPending}
      onClick={() => perform.mutate(action)}
    >
      {action.label}
    </Button>
  );
}
