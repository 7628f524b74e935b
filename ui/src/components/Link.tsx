import type { MouseEvent, ReactNode } from "react";
import { onDesktop, shell } from "@/api/desktop";
import { toastError } from "./Toasts";

/** A link that opens in the user's browser. Anything but a web address stays plain text. */
export function Link({ href = "", children }: { href?: string; children?: ReactNode }) {
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>;
  const open = (event: MouseEvent) => {
    event.preventDefault();
    shell.openLink(href).catch(toastError);
  };
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noreferrer noopener"
      className="text-accent underline decoration-accent/40 underline-offset-2"
      onClick={onDesktop ? open : undefined}
    >
      {children}
    </a>
  );
}
