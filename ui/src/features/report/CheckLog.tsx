import { ScrollText } from "lucide-react";
import { useState } from "react";
import { useRead } from "@/api/queries";
import { IconButton } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Loaded } from "@/components/States";

const showEnd = (text: HTMLElement | null) => text?.scrollIntoView({ block: "end" });

function Log({ path }: { path: string }) {
  const log = useRead("checkLog", { path }, { once: true });
  return (
    <Loaded query={log}>
      {(text) => (
        <pre
          ref={showEnd}
          className="whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-sm wrap-anywhere"
        >
          {text.trimEnd() || "It printed nothing."}
        </pre>
      )}
    </Loaded>
  );
}

/** Opens the whole output of a check, at its end. */
export function LogButton({ of, path }: { of: string; path: string | null }) {
  const [open, setOpen] = useState(false);
  if (!path) return null;
  return (
    <>
      <IconButton
        label={`Open the log of ${of}`}
        icon={ScrollText}
        className="-my-1 -mr-2 max-sm:-my-2.5"
        onClick={() => setOpen(true)}
      />
      {open && (
        <Dialog size="wide" title={`Log of ${of}`} onClose={() => setOpen(false)}>
          <Log path={path} />
        </Dialog>
      )}
    </>
  );
}
