import { type KeyboardEvent as ReactKeyboardEvent, useEffect, useEffectEvent } from "react";

const onApple = /Mac|iPhone|iPad/.test(globalThis.navigator?.userAgent);

/** How a shortcut with the platform's command key is written. */
export function shortcut(key: string): string {
  return onApple ? `⌘${key}` : `Ctrl ${key}`;
}

/** Ctrl+Enter in a text area submits its form. */
export function submitOnCommandEnter(event: ReactKeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** Runs what `actionFor` gives for a key pressed with the command key, unless a dialog is open. */
export function useShortcuts(actionFor: (key: string) => (() => void) | undefined) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    const action = actionFor(event.key.toLowerCase());
    if (!action || document.querySelector("[role=dialog]")) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

/** The up and down arrows move the focus among the elements inside that match `selector`. */
export function moveFocusWithArrows(selector: string) {
  return (event: ReactKeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
    const at = items.indexOf(event.target as HTMLElement);
    if (at < 0) return;
    event.preventDefault();
    items[at + step]?.focus();
  };
}
