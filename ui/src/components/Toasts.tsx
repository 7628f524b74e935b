import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-react";
import { toApiError } from "@/api/errors";
import { withoutCommands } from "@/lib/format";
import { createStore, useStore } from "@/lib/store";
import { IconButton } from "./Button";
import { Prose } from "./Prose";

interface Toast {
  title: string;
  detail?: string;
  kind: keyof typeof icons;
}

const icons = {
  done: <CircleCheck className="mt-1.5 text-good" />,
  warning: <TriangleAlert className="mt-1.5 text-warn" />,
  failed: <CircleAlert className="mt-1.5 text-bad" />,
};

const SHOWN_MS = 5000;
const current = createStore<Toast | null>(null);

/** Confirms that something was done, for a few seconds. */
export function toast(title: string, detail?: string) {
  const shown: Toast = { title, detail, kind: "done" };
  current.set(shown);
  setTimeout(() => current.get() === shown && current.set(null), SHOWN_MS);
}

/** Says that something was done with a catch, if it was, until it is dismissed. */
export function toastWarnings(title: string, { warnings }: { warnings: string[] }) {
  const detail = warnings.map(withoutCommands).join(" ");
  if (detail) current.set({ title, detail, kind: "warning" });
}

/** Says what failed, until it is dismissed. */
export function toastError(thrown: unknown) {
  const { message, hint } = toApiError(thrown);
  current.set({ title: message, detail: hint, kind: "failed" });
}

export function Toasts() {
  const shown = useStore(current);
  return (
    <div aria-live="polite" className="fixed right-4 bottom-44 z-50 max-sm:left-4 sm:bottom-32">
      {shown && (
        <div
          role={shown.kind === "failed" ? "alert" : "status"}
          className="floating pointer-events-auto flex items-start gap-2.5 py-2 pr-2 pl-3.5 sm:w-96"
        >
          {icons[shown.kind]}
          <div className="max-h-64 min-w-0 grow overflow-y-auto py-1 wrap-anywhere">
            <p className="font-medium">
              <Prose>{shown.title}</Prose>
            </p>
            <p className="text-soft">
              <Prose>{shown.detail ?? ""}</Prose>
            </p>
          </div>
          <IconButton label="Close message" icon={X} onClick={() => current.set(null)} />
        </div>
      )}
    </div>
  );
}
