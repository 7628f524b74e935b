import { call } from "@/api/call";
import { refresh, useRead } from "@/api/queries";
import { ConfirmButton } from "@/components/ConfirmButton";
import { Rows, Section } from "@/components/Layout";
import { Problems } from "@/components/Problems";
import { inTurnOrder } from "@/features/project/useNames";
import { Editable } from "@/features/trust/Editable";
import { ParticipantRow } from "./ParticipantRow";

export function ResetDefaultTeam() {
  return (
    <ConfirmButton
      question="Go back to the built-in team?"
      consequence="Your saved default team is deleted. Projects that have a copy of it keep theirs."
      yes="Delete my default team"
      run={() =>
        call("resetDefaultTeam", null).then(() =>
          Promise.all([refresh("defaultTeam"), refresh("readiness")]),
        )
      }
    >
      Use the built-in team
    </ConfirmButton>
  );
}

export function DefaultTeam() {
  const { data: team } = useRead("defaultTeam", null);
  if (!team) return null;
  const actions = (
    <Editable>
      <ConfirmButton
        question="Make this project's team the default?"
        consequence="New projects start with a copy of it and of your own providers that it runs on, in place of the present default team."
        yes="Save as default"
        run={() => call("saveDefaultTeam", null).then(() => refresh("defaultTeam"))}
      >
        Save this team as default
      </ConfirmButton>
      <ConfirmButton
        question="Use the default team here?"
        consequence="It replaces all of this project's participants and their roles."
        yes="Replace the team"
        run={() => call("adoptDefaultTeam", null)}
      >
        Use it here
      </ConfirmButton>
    </Editable>
  );
  return (
    <Section
      title="Default team"
      hint={`What a new project starts with.${team.builtIn ? " This is the built-in one." : ""}`}
      actions={actions}
    >
      <Problems problems={team.problems} />
      <Rows>
        {inTurnOrder(team.participants).map((participant) => (
          <ParticipantRow key={participant.id} participant={participant} />
        ))}
      </Rows>
      {!team.builtIn && <ResetDefaultTeam />}
    </Section>
  );
}
