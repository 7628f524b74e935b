import { Copy } from "lucide-react";
import { useTask } from "@/api/queries";
import { IconButton } from "./Button";
import { toast } from "./Toasts";

interface Props {
  label: string;
  text: string;
}

export function CopyButton({ label, text }: Props) {
  const copy = useTask(() => navigator.clipboard.writeText(text), {
    onSuccess: () => toast("Copied"),
  });
  return <IconButton label={`Copy ${label}`} icon={Copy} onClick={() => copy.mutate()} />;
}

/** A command, with a button that copies it. */
export function CopyLine(props: Props) {
  return (
    <span className="flex items-center rounded-md border bg-sunken pl-3">
      <code className="grow select-all py-1 text-sm wrap-anywhere">{props.text}</code>
      <CopyButton {...props} />
    </span>
  );
}
