import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import type { Participant } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Button, IconButton } from "@/components/Button";
import { ConfirmButton } from "@/components/ConfirmButton";
import { Page, Row, Rows, Section } from "@/components/Layout";
import { Problems } from "@/components/Problems";
import { Loaded } from "@/components/States";
import { inTurnOrder } from "@/features/project/useNames";
import { Editable } from "@/features/trust/Editable";
import { BrowserLogin } from "./BrowserLogin";
import { DefaultTeam } from "./DefaultTeam";
import { ParticipantDialog } from "./ParticipantDialog";
import { ParticipantRow } from "./ParticipantRow";
import { Payers } from "./Payers";
import { Providers } from "./Providers";
import { Rehearsal } from "./Rehearsal";

function Participants() {
  const query = useRead("team", null);
  const [editing, setEditing] = useState<{ base: Participant | null } | null>(null);
  const add = (
    <Button icon={Plus} onClick={() => setEditing({ base: null })}>
      Add a participant
    </Button>
  );
  return (
    <Section
      title="Participants"
      hint="Workers take turns in this order. Auditors come in only to judge a claim of done."
      actions={add}
    >
      <Loaded query={query}>
        {({ participants, defaultProvider, problems }) => (
          <>
            <Problems problems={problems} />
            <Rows>
              {participants.length === 0 && (
                <Row className="text-muted">
                  Nobody yet. Add a participant, or use the default team.
                </Row>
              )}
              {inTurnOrder(participants).map((base) => (
                <ParticipantRow key={base.id} participant={base} defaultProvider={defaultProvider}>
                  <div className="-mr-2 flex">
                    <IconButton
                      label={`Edit ${base.id}`}
                      icon={Pencil}
                      onClick={() => setEditing({ base })}
                    />
                    <ConfirmButton
                      variant="ghost"
                      icon={Trash2}
                      aria-label={`Remove ${base.id}`}
                      question={`Remove ${base.name ?? base.id}?`}
                      consequence="Its file is deleted, with its role. Its posts stay in the thread."
                      yes="Remove"
                      run={() => call("removeParticipant", { id: base.id })}
                    />
                  </div>
                </ParticipantRow>
              ))}
            </Rows>
          </>
        )}
      </Loaded>
      {editing && <ParticipantDialog base={editing.base} onClose={() => setEditing(null)} />}
    </Section>
  );
}

export function TeamTab() {
  const quota = useRead("quota", null);
  return (
    <Page>
      <Editable className="">
        <Participants />
      </Editable>
      <Providers
        meters={quota.data}
        title="Providers"
        hint="The agent CLIs on this machine, and how much of their quota is used."
      />
      <Payers />
      <Rehearsal title="Before the night" />
      <DefaultTeam />
      <Editable className="">
        <BrowserLogin />
      </Editable>
    </Page>
  );
}
