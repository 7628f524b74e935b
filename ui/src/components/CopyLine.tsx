import { Copy } from "lucide-react";
import { useTask } from "@/api/queries";
import { IconButton } from "./Button";
import { toast } from "./Toasts";

/** A command or a link, with a button that copies it. */
export function CopyLine({ label, children }: { label: string; children: string }) {
  const copy = useTask(() => navigator.clipboard.writeText(children), {
    onSuccess: () => toast("Copied"),
  });
  return (
    <div className="flex items-center rounded-md border bg-sunken pl-3">
      <code className="grow select-all py-1 text-sm wrap-anywhere">{children}</code>
      <IconButton label={`Copy ${label}`} icon={Copy} onClick={() => copy.mutate()} />
    </div>
  );
}
