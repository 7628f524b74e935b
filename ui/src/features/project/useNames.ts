import { useRead } from "@/api/queries";
import { capitalised } from "@/lib/format";

const ownNames = new Map([
  ["user", "You"],
  ["autodev", "AutoDev"],
]);

/** Each participant's id and name. */
export function useTeam(): (readonly [id: string, name: string])[] {
  const participants = useRead("team", null).data?.participants ?? [];
  return participants.map(({ id, name }) => [id, name ?? capitalised(id)]);
}

/** Gives the name of whoever has an id, also one who has left the team. */
export function useNames(): (id: string) => string {
  const team = new Map(useTeam());
  return (id) => ownNames.get(id) ?? team.get(id) ?? capitalised(id);
}
