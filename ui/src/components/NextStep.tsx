import { type ComponentType, createContext, use } from "react";
import type { Action, ApiError } from "@/api/generated";
import { Prose } from "./Prose";

/** What draws an action as a control. The app provides it, since only the app can act. */
export const DrawAction = createContext<ComponentType<{ action: Action }>>(() => null);

/** What to do about an error: its control if it has one, and else its hint. */
export function NextStep({ error }: { error: Pick<ApiError, "hint" | "action"> }) {
  const Control = use(DrawAction);
  if (!error.action) return <Prose>{error.hint}</Prose>;
  return (
    <span className="mt-1.5 block text-base text-ink empty:hidden">
      <Control action={error.action} />
    </span>
  );
}
