import * as RadixSwitch from "@radix-ui/react-switch";
import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      className={clsx("control h-10 min-w-0 sm:h-7", className)}
      {...rest}
    />
  );
}

export function TextArea({ className, ...rest }: ComponentProps<"textarea">) {
  return <textarea className={clsx("control block w-full resize-y py-2", className)} {...rest} />;
}

interface SelectProps<T extends string> extends Omit<ComponentProps<"select">, "onChange"> {
  value: T;
  options: readonly (readonly [value: T, label: string])[];
  onChange(value: T): void;
}

export function Select<T extends string>({
  options,
  onChange,
  className,
  ...rest
}: SelectProps<T>) {
  return (
    <span className={clsx("relative inline-flex min-w-0 items-center", className)}>
      <select
        className="control h-10 w-full appearance-none truncate pr-7 sm:h-7"
        onChange={(event) => onChange(event.target.value as T)}
        {...rest}
      >
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}

export function Switch(props: RadixSwitch.SwitchProps) {
  return (
    <RadixSwitch.Root
      className="h-4.5 w-8 shrink-0 rounded-full bg-muted/50 p-0.5 disabled:opacity-50 aria-checked:bg-solid"
      {...props}
    >
      <RadixSwitch.Thumb className="block size-3.5 rounded-full bg-on-solid transition-transform data-[state=checked]:translate-x-3.5" />
    </RadixSwitch.Root>
  );
}

export function Checkbox({ children, ...rest }: ComponentProps<"input">) {
  return (
    <label className="flex items-center gap-2">
      <input type="checkbox" className="size-3.5 shrink-0" {...rest} />
      {children}
    </label>
  );
}

export interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Given the id that the label points at. */
  children(id: string): ReactNode;
}

/** A control under its label. */
export function Field({ label, hint, fault, children }: FieldProps & { fault?: string }) {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children(id)}
      {hint && <p className="text-muted text-sm">{hint}</p>}
      {fault && (
        <p role="alert" className="text-bad text-sm">
          {fault}
        </p>
      )}
    </div>
  );
}

/** A control beside its label, or under it when `stacked`, as one row of a `Rows` card. */
export function FieldRow({ label, hint, stacked, children }: FieldProps & { stacked?: boolean }) {
  const id = useId();
  return (
    <div
      className={clsx("flex gap-x-6 gap-y-2 px-4 py-2.5", stacked ? "flex-col" : "items-center")}
    >
      <div className="min-w-0 grow">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {hint && <p className="text-muted text-sm wrap-anywhere">{hint}</p>}
      </div>
      {children(id)}
    </div>
  );
}
