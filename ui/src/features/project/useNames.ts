import type { Participant } from "@/api/generated";
import { useRead } from "@/api/queries";
import { capitalised } from "@/lib/format";

const ownNames = new Map([
  ["user", "You"],
  ["autodev", "AutoDev"],
]);

/** Workers take turns in the order of their ids, and auditors follow a claim. */
export function inTurnOrder(participants: Participant[]): Participant[] {
  return participants.toSorted((a, b) => Number(a.auditor) - Number(b.auditor));
}

/** Each participant's id and name. */
export function useTeam(): (readonly [id: string, name: string])[] {
  const participants = useRead("team", null).data?.participants ?? [];
  return inTurnOrder(participants).map(({ id, name }) => [id, name ?? capitalised(id)]);
}

/** Gives the name of whoever has an id, also one who has left the team. */
export function useNames(): (id: string) => string {
  const team = new Map(useTeam());
  return (id) => ownNames.get(id) ?? team.get(id) ?? capitalised(id);
}
