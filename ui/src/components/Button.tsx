import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const variants = {
  primary: "border-transparent bg-solid text-on-solid shadow-control enabled:hover:bg-solid-hover",
  secondary: "border-edge bg-raised text-ink shadow-control enabled:hover:bg-hover",
  danger: "border-edge bg-raised text-bad shadow-control enabled:hover:bg-bad-tint",
  ghost: "border-transparent text-soft enabled:hover:bg-ink/6 enabled:hover:text-ink",
};

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  icon?: LucideIcon;
  /** Its action is under way. It keeps the focus, and ignores another press. */
  busy?: boolean;
}

export function Button({
  variant = "secondary",
  icon: Icon,
  busy,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      aria-busy={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={clsx(
        "inline-flex min-h-10 max-w-full shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium disabled:opacity-50 sm:min-h-7",
        children ? "px-3 sm:px-2.5" : "w-10 sm:w-7",
        variants[variant],
        className,
      )}
      {...rest}
    >
      {busy ? (
        <LoaderCircle className="size-3.5 motion-safe:animate-spin" />
      ) : (
        Icon && <Icon className={children ? "size-3.5" : undefined} />
      )}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button variant="ghost" aria-label={label} title={label} {...rest} />;
}
