/**
 * One gesture acts once. The first half of a double click changes the page, so that the second
 * would land on whatever has moved under the pointer: Redo after Undo, or the next notice.
 */

/** Some phones count no taps, so their second tap is known by its time. */
const DOUBLE_TAP_MS = 300;
const SAME_PLACE_PIXELS = 16;
/** What only shows and hides, or is meant to be pressed many times. */
const HARMLESS = "[aria-expanded], [role=tab], [data-repeatable]";

type Click = Pick<MouseEvent, "detail" | "timeStamp" | "clientX" | "clientY">;

export function isSecondHalf(click: Click, last: Click | undefined): boolean {
  // A click that a key or a screen reader made has no count, and no place.
  if (!last?.detail || !click.detail) return false;
  const moved = Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY);
  const soon = click.detail > 1 || click.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
  return soon && moved <= SAME_PLACE_PIXELS;
}

function dropIfItActs(event: Event) {
  const control = (event.target as Element).closest?.("button, [role=menuitem], [role=option]");
  if (!control || control.matches(HARMLESS)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Drops the second half of a double click, and the repeats of a held key, on every button. */
export function actOncePerClick() {
  let last: Click | undefined;
  const onClick = (event: MouseEvent) => {
    if (isSecondHalf(event, last)) dropIfItActs(event);
    if (event.detail > 0) last = event;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.repeat && event.key === "Enter") dropIfItActs(event);
  };
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKeyDown, { capture: true });
}
