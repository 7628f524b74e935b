import type { InitPlan } from "@/api/generated";
import { useRead } from "@/api/queries";
import { inTurnOrder } from "@/features/project/useNames";
import { ResetDefaultTeam } from "@/features/team/DefaultTeam";
import { Providers } from "@/features/team/Providers";

/** The first step: whom the project gets, and the CLIs that they run on. */
export function Agents({ plan: { hasTeam, defaultTeam } }: { plan: InitPlan }) {
  const present = useRead("team", null).data?.participants ?? [];
  const defined = Object.keys(useRead("config", null).data?.values.providers ?? {});
  const blocked = useRead("readiness", null, { fresh: true }).data?.blockers.length;
  // As the readiness is, so that both follow a login that was made in a terminal.
  useRead("providers", null, { fresh: true });
  const members = inTurnOrder(hasTeam ? present : defaultTeam.participants);
  const own = [...defined, ...defaultTeam.providers];
  const team = new Intl.ListFormat("en").format(members.map(({ id, name }) => name ?? id));
  return (
    <Providers
      title="1. Agents"
      hint={
        members.some(({ provider }) => !own.includes(provider ?? ""))
          ? `One CLI is enough for your team: ${team}. With two, one vendor audits the other.`
          : `Your team, ${team}, runs on providers of your own and needs none of these.`
      }
      actions={Boolean(blocked) && !hasTeam && !defaultTeam.builtIn && <ResetDefaultTeam />}
    />
  );
}
