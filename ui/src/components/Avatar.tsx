import clsx from "clsx";
import { MoonStar, User } from "lucide-react";

const hues = [
  "bg-teal/14 text-teal",
  "bg-plum/14 text-plum",
  "bg-warn/14 text-warn",
  "bg-good/14 text-good",
  "bg-accent/14 text-accent",
];

function styleOf(id: string) {
  if (id === "user") return { hue: "bg-selected text-soft", mark: <User className="size-3.5" /> };
  if (id === "autodev") {
    return { hue: "bg-solid text-on-solid", mark: <MoonStar className="size-3.5" /> };
  }
  const sum = [...id].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return { hue: hues[sum % hues.length], mark: [...id][0]?.toUpperCase() };
}

export function Avatar({ id }: { id: string }) {
  const { hue, mark } = styleOf(id);
  return (
    <span
      aria-hidden
      className={clsx(
        "grid size-6 shrink-0 select-none place-items-center rounded-md font-semibold text-xs",
        hue,
      )}
    >
      {mark}
    </span>
  );
}
