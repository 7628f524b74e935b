import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-react";
import { useEffect, useState } from "react";
import { toApiError } from "@/api/errors";
import type { Action } from "@/api/generated";
import { shortcut, useShortcuts } from "@/lib/keys";
import { createStore, useStore } from "@/lib/store";
import { Button, IconButton } from "./Button";
import { NextStep } from "./NextStep";
import { Prose } from "./Prose";

interface Toast {
  title: string;
  detail?: string;
  kind: keyof typeof icons;
  action?: Action;
  undo?(): unknown;
}

const icons = {
  done: <CircleCheck className="mt-1.5 text-good" />,
  warning: <TriangleAlert className="mt-1.5 text-warn" />,
  failed: <CircleAlert className="mt-1.5 text-bad" />,
};

const current = createStore<Toast | null>(null);
const close = () => current.set(null);

/** Long enough to read it, and to reach its button. */
function shownMs({ title, detail = "", kind, action, undo }: Toast): number {
  const least = kind === "done" && !action && !undo ? 4000 : 10_000;
  return least + 40 * (title.length + detail.length);
}

/** Confirms that something was done, and may offer what to do next. */
export function toast(title: string, detail?: string, action?: Action) {
  current.set({ title, detail, action, kind: "done" });
}

/** Confirms that something was thrown away, and offers it back. */
export function toastUndo(title: string, undo: () => unknown, warnings: string[] = []) {
  current.set({
    title,
    undo,
    detail: warnings.join(" "),
    kind: warnings.length > 0 ? "warning" : "done",
  });
}

/** Whether the toast that is shown is the one that offers `undo`. */
export const stillOffers = (undo: () => unknown) => current.get()?.undo === undo;

/** Says that something was done with a catch, if it was. */
export function toastWarnings(title: string, { warnings }: { warnings: string[] }) {
  if (warnings.length > 0) current.set({ title, detail: warnings.join(" "), kind: "warning" });
}

export function toastError(thrown: unknown) {
  const { message, hint, action } = toApiError(thrown);
  current.set({ title: message, detail: action ? undefined : hint, action, kind: "failed" });
}

function Shown({ toast }: { toast: Toast }) {
  const { title, detail, kind, action, undo } = toast;
  const [attended, setAttended] = useState(false);
  useEffect(() => {
    if (attended) return;
    const timer = setTimeout(close, shownMs(toast));
    return () => clearTimeout(timer);
  }, [toast, attended]);
  const takeBack = () => {
    close();
    Promise.resolve(undo?.()).catch(toastError);
  };
  // In a field, the key undoes typing.
  useShortcuts((key) =>
    key === "z" && undo && !document.activeElement?.matches("input, textarea")
      ? takeBack
      : undefined,
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only stays while it is being read
    <div
      role={kind === "failed" ? "alert" : "status"}
      className="floating pointer-events-auto flex items-start gap-2.5 py-2 pr-2 pl-3.5 sm:w-96"
      onMouseEnter={() => setAttended(true)}
      onMouseLeave={() => setAttended(false)}
      onFocus={() => setAttended(true)}
      onBlur={() => setAttended(false)}
    >
      {icons[kind]}
      <div className="max-h-64 min-w-0 grow overflow-y-auto py-1 wrap-anywhere">
        <p className="font-medium">
          <Prose>{title}</Prose>
        </p>
        <p className="text-soft">
          <Prose>{detail ?? ""}</Prose>
          {action && <NextStep error={{ hint: "", action }} />}
        </p>
      </div>
      {undo && (
        <Button title={shortcut("Z")} onClick={takeBack}>
          Undo
        </Button>
      )}
      <IconButton label="Close message" icon={X} onClick={close} />
    </div>
  );
}

/** Takes the toast away if it offers an action of this kind, which has just been done. */
export function closeToastOffering(kind: Action["kind"]) {
  if (current.get()?.action?.kind === kind) close();
}

export function Toasts() {
  const shown = useStore(current);
  return (
    // On the left, since rows have their buttons and menus on the right.
    <div aria-live="polite" className="fixed bottom-44 left-4 z-50 max-sm:right-4 sm:bottom-32">
      {shown && <Shown toast={shown} />}
    </div>
  );
}
