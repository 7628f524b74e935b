import { Check, GitMerge } from "lucide-react";
import type { RunChanges } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { showDialog } from "@/features/project/view";

export function Landed({ changes }: { changes?: RunChanges | null }) {
  if (!changes?.landed || changes.canLand) return null;
  return (
    <span className="flex min-h-7 items-center gap-1.5 pr-2 font-medium text-good">
      <Check />
      Landed in {changes.base}
    </span>
  );
}

export function LandButton() {
  const { data } = useRead("changes", null, { fresh: true });
  if (!data?.canLand) return <Landed changes={data} />;
  return (
    <Button icon={GitMerge} onClick={() => showDialog("land")}>
      Land
    </Button>
  );
}
