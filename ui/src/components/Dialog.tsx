import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ApiError } from "@/api/generated";
import { Button, type ButtonProps, IconButton } from "./Button";
import { ErrorNote } from "./Callout";
import { toastUndo } from "./Toasts";

interface ModalProps {
  onClose(): void;
  className: string;
  /** A click outside does not close it, since it may hold what the user has typed. */
  firm?: boolean;
  children: ReactNode;
}

/** A layer over the page, open for as long as it is mounted. It needs a Radix title inside. */
export function Modal({ onClose, className, firm, children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* Radix's own overlay injects a style element, which the phone's security policy refuses. */}
        <div className="pointer-events-auto fixed inset-0 z-40 flex items-start justify-center bg-scrim p-3 pt-[min(10vh,max(0.75rem,25vh-6rem))]">
          <Radix.Content
            aria-describedby={undefined}
            className={clsx("floating shadow-none! flex max-h-full w-full flex-col", className)}
            onOpenAutoFocus={(event) => {
              // A stray Enter must not confirm anything, so no button starts with the focus.
              event.preventDefault();
              const content = event.target as HTMLElement;
              (content.querySelector<HTMLElement>("input:enabled, textarea") ?? content).focus();
            }}
            onInteractOutside={(event) => firm && event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            {children}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface DialogProps {
  title: string;
  description?: ReactNode;
  size?: "narrow" | "medium" | "wide";
  onClose(): void;
  /** The button that does what the dialog is for. Without it the dialog only shows something. */
  confirm?: Omit<ButtonProps, "onClick"> & { label: string; run(): void };
  cancelLabel?: string;
  /** What is typed in it, from `useDraft`. Escape keeps that, and only Discard throws it away. */
  draft?: { changed: boolean; discard(): () => void };
  error?: ApiError | null;
  children?: ReactNode;
}

const sizes = { narrow: "max-w-md", medium: "max-w-xl", wide: "max-w-5xl" };

export function Dialog(props: DialogProps) {
  const { title, description, size = "narrow", onClose, confirm, draft, error, children } = props;
  const { label, run, ...button } = confirm ?? { busy: false };
  const cancel = () => {
    if (draft?.changed) toastUndo("Your draft was discarded", draft.discard());
    onClose();
  };
  return (
    <Modal onClose={onClose} className={sizes[size]} firm={confirm !== undefined}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!button.busy) run?.();
        }}
      >
        <div className="flex items-start gap-4 px-5 pt-4 pb-3">
          <div className="min-w-0 grow wrap-anywhere">
            <Radix.Title className="font-semibold text-lg">{title}</Radix.Title>
            {description && <p className="mt-1 text-soft">{description}</p>}
          </div>
          {!confirm && <IconButton label="Close" icon={X} className="-mr-2" onClick={onClose} />}
        </div>
        {children && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <div tabIndex={0} className="space-y-4 overflow-y-auto px-5 pt-1 pb-5 -outline-offset-2">
            {children}
          </div>
        )}
        {error && (
          <div className="max-h-[45vh] shrink-0 overflow-y-auto px-5 pb-4">
            <ErrorNote error={error} />
          </div>
        )}
        {confirm && (
          <div className="flex justify-end gap-2 border-t px-5 py-3">
            <Button onClick={cancel}>
              {props.cancelLabel ?? (draft?.changed ? "Discard" : "Cancel")}
            </Button>
            <Button type="submit" variant="primary" {...button}>
              {label}
            </Button>
          </div>
        )}
      </form>
    </Modal>
  );
}
