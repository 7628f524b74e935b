import { call } from "@/api/call";
import type { Restore, RestoreTarget } from "@/api/generated";
import { toast, toastWarnings } from "@/components/Toasts";
import { plural } from "@/lib/format";

/** Does just what `preview` showed, or nothing at all, and says what that did. */
export async function restoreShown(what: RestoreTarget, preview: Restore) {
  const { target, written, deleted } = preview;
  const shown = { checkpoint: target.id, written, deleted };
  const done = await call("restore", { ...what, shown });
  const title = `${plural(done.written.length, "file")} written, ${done.deleted.length} deleted`;
  toast(title);
  toastWarnings(title, done);
}
