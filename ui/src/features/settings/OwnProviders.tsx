import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { call } from "@/api/call";
import type { OwnProvider, OwnProviderKind, Settings } from "@/api/generated";
import { useAction } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button, IconButton } from "@/components/Button";
import { ConfirmButton } from "@/components/ConfirmButton";
import { Dialog } from "@/components/Dialog";
import { Field, Input, Select, TextArea } from "@/components/Fields";
import { Row, Rows, Section } from "@/components/Layout";
import { useDraft } from "@/lib/drafts";
import { lines } from "./parse";

const kinds: [OwnProviderKind, string][] = [
  ["command", "A program that reads the prompt on stdin"],
  ["acp", "An ACP agent"],
];

interface Edited {
  id?: string;
  provider?: OwnProvider;
}

/** Why a new provider cannot have this id. */
function faultOf(id: string, taken: string[]): string | undefined {
  if (id.includes(".")) {
    return `An id cannot hold a dot, which separates the parts of a setting's name. Try ${id.replaceAll(".", "-")}.`;
  }
  const same = taken.find((other) => other.toLowerCase() === id.toLowerCase());
  return same && `There is a provider ${same} already. Edit that one, or choose another id.`;
}

interface DialogProps {
  edited: Edited;
  taken: string[];
  onClose(): void;
}

function ProviderDialog({ edited, taken, onClose }: DialogProps) {
  const [form, setForm, discard, changed] = useDraft(`provider ${edited.id ?? ""}`, {
    id: edited.id ?? "",
    kind: edited.provider?.kind ?? "command",
    typed: null as string | null,
  });
  const { kind, typed } = form;
  const id = form.id.trim();
  const command = typed === null ? (edited.provider?.command ?? []) : lines(typed);
  const save = useAction("setConfig", {
    inline: true,
    onSuccess() {
      discard();
      onClose();
    },
  });
  const fault = edited.id === undefined && !save.isPending ? faultOf(id, taken) : undefined;
  return (
    <Dialog
      title={edited.id ? `Edit ${edited.id}` : "Add a provider"}
      onClose={onClose}
      draft={{ changed, discard }}
      error={save.error}
      confirm={{
        label: "Save",
        disabled: !id || Boolean(fault) || command.length === 0,
        busy: save.isPending,
        run: () => save.mutate({ key: `providers.${id}`, value: { kind, command } }),
      }}
    >
      <Field label="Id" fault={fault}>
        {(field) => (
          <Input
            id={field}
            disabled={edited.id !== undefined}
            value={form.id}
            onChange={(event) => setForm({ ...form, id: event.target.value })}
          />
        )}
      </Field>
      <Field label="Kind">
        {(field) => (
          <Select
            id={field}
            options={kinds}
            value={kind}
            onChange={(kind) => setForm({ ...form, kind })}
          />
        )}
      </Field>
      <Field label="Command" hint="The program, then each argument on a line of its own.">
        {(field) => (
          <TextArea
            id={field}
            rows={3}
            spellCheck={false}
            className="font-mono text-sm/5"
            value={typed ?? command.join("\n")}
            onChange={(event) => setForm({ ...form, typed: event.target.value })}
          />
        )}
      </Field>
    </Dialog>
  );
}

export function OwnProviders({ providers }: { providers: Settings["providers"] }) {
  const [edited, setEdited] = useState<Edited | null>(null);
  const entries = Object.entries(providers);
  const add = (
    <Button icon={Plus} onClick={() => setEdited({})}>
      Add a provider
    </Button>
  );
  return (
    <Section
      title="Your own providers"
      hint="Any program can be a participant's agent."
      actions={add}
    >
      <Rows>
        {entries.length === 0 && <Row className="text-muted">This project defines none.</Row>}
        {entries.map(([id, provider]) => (
          <Row key={id} className="pr-2">
            <span className="font-medium">{id}</span>
            <Badge>{provider.kind}</Badge>
            <code className="grow truncate text-muted text-sm">{provider.command.join(" ")}</code>
            <div className="flex">
              <IconButton
                label={`Edit provider ${id}`}
                icon={Pencil}
                onClick={() => setEdited({ id, provider })}
              />
              <ConfirmButton
                variant="ghost"
                icon={Trash2}
                aria-label={`Remove provider ${id}`}
                question={`Remove ${id}?`}
                consequence="A participant that names it cannot take a turn until it is given another."
                yes="Remove"
                run={() => call("unsetConfig", { key: `providers.${id}` })}
              />
            </div>
          </Row>
        ))}
      </Rows>
      {edited && (
        <ProviderDialog
          edited={edited}
          taken={Object.keys(providers)}
          onClose={() => setEdited(null)}
        />
      )}
    </Section>
  );
}
