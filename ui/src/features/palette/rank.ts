import { defaultFilter } from "cmdk";
import type { Command } from "./commands";

/** The commands that match, best first: a whole name, then its start, then any loose match. */
export function rank<T extends Pick<Command, "label" | "detail">>(
  commands: T[],
  search: string,
): T[] {
  const wanted = search.trim().toLowerCase();
  const score = ({ label, detail = "" }: T) => {
    const name = label.toLowerCase();
    const loose = defaultFilter(`${label} ${detail}`, wanted);
    return loose + Number(name.startsWith(wanted)) + Number(name === wanted);
  };
  return commands.filter((one) => score(one) > 0).sort((a, b) => score(b) - score(a));
}
