import { call } from "@/api/call";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";

/** Stops a project's own run and all its tasks. */
export const stopEverything = (path: string) =>
  Promise.all([call("stop", null, path), call("stopBacklog", null, path)]);

export function StopEverything({ path }: { path: string }) {
  const stop = useTask(() => stopEverything(path), { refreshes: ["workspaces", "status"] });
  return (
    <Button variant="primary" busy={stop.isPending} onClick={() => stop.mutate()}>
      Stop it now
    </Button>
  );
}
