import { useAction } from "@/api/queries";
import { toast } from "@/components/Toasts";
import { plural } from "@/lib/format";

/** Restores, and says what that did. With `onDone`, the caller shows any error in place. */
export function useRestore(onDone?: () => void) {
  return useAction("restore", {
    inline: onDone !== undefined,
    onSuccess({ written, deleted, warnings }) {
      toast(
        `${plural(written.length, "file")} written, ${deleted.length} deleted`,
        warnings.join(" "),
      );
      onDone?.();
    },
  });
}
