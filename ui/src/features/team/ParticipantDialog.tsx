import type { Participant } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { Checkbox, Field, Input, Select, TextArea } from "@/components/Fields";
import { useDraft } from "@/lib/drafts";

const blank: Participant = {
  id: "",
  name: null,
  provider: null,
  model: null,
  effort: null,
  fallback: [],
  access: "write",
  confinement: "standard",
  auditor: false,
  browser: false,
  role: "",
};

/** The ids of the built-in providers and the project's own, with any that are in use. */
function useProviderIds({ provider, fallback }: Participant): string[] {
  const builtIn = useRead("providers", null).data?.map(({ id }) => id) ?? [];
  const own = Object.keys(useRead("config", null).data?.values.providers ?? {});
  return [...new Set([...builtIn, ...own, ...(provider ? [provider] : []), ...fallback])];
}

/** Edits `base`, or adds a participant when it is `null`. */
export function ParticipantDialog({
  base,
  onClose,
}: {
  base: Participant | null;
  onClose(): void;
}) {
  // Only what was changed is kept, so a draft never brings back a key that was edited since.
  const [edits, setEdits, discard, changed] = useDraft<Partial<Participant>>(
    `participant ${base?.id ?? ""}`,
    {},
  );
  const participant = { ...(base ?? blank), ...edits };
  const providers = useProviderIds(base ?? blank);
  const save = useAction("saveParticipant", {
    inline: true,
    onSuccess() {
      discard();
      onClose();
    },
  });
  const edit = (change: Partial<Participant>) => setEdits({ ...edits, ...change });
  const { provider, fallback } = participant;

  const optional = (key: "name" | "model" | "effort", placeholder: string) => (id: string) => (
    <Input
      id={id}
      placeholder={placeholder}
      value={participant[key] ?? ""}
      onChange={(event) => edit({ [key]: event.target.value || null })}
    />
  );
  const flag = (key: "auditor" | "browser", label: string) => (
    <Checkbox
      checked={participant[key]}
      onChange={(event) => edit({ [key]: event.target.checked })}
    >
      {label}
    </Checkbox>
  );

  return (
    <Dialog
      size="medium"
      title={base ? `Edit ${base.name ?? base.id}` : "Add a participant"}
      onClose={onClose}
      draft={{ changed, discard }}
      error={save.error}
      confirm={{
        label: "Save",
        busy: save.isPending,
        run: () => save.mutate({ participant, base }),
      }}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Id">
          {(id) => (
            <Input
              id={id}
              placeholder="reviewer"
              disabled={base !== null}
              value={participant.id}
              onChange={(event) => edit({ id: event.target.value })}
            />
          )}
        </Field>
        <Field label="Name">{optional("name", "The same as the id")}</Field>
      </div>
      <Field label="Role">
        {(id) => (
          <TextArea
            id={id}
            rows={6}
            placeholder="What it does, in prose."
            value={participant.role}
            onChange={(event) => edit({ role: event.target.value })}
          />
        )}
      </Field>
      <div className="grid grid-cols-3 gap-3">
        <Field label="Provider">
          {(id) => (
            <Select
              id={id}
              options={[["", "The default"], ...providers.map((id) => [id, id] as const)]}
              value={provider ?? ""}
              onChange={(chosen) =>
                edit({ provider: chosen || null, fallback: fallback.filter((id) => id !== chosen) })
              }
            />
          )}
        </Field>
        <Field label="Model">{optional("model", "The CLI's default")}</Field>
        <Field label="Effort">{optional("effort", "The CLI's default")}</Field>
        <Field label="Access">
          {(id) => (
            <Select
              id={id}
              options={
                [
                  ["write", "Read and write"],
                  ["read", "Read only"],
                ] as const
              }
              value={participant.access}
              onChange={(access) => edit({ access })}
            />
          )}
        </Field>
        <Field label="Confinement">
          {(id) => (
            <Select
              id={id}
              options={
                [
                  ["tight", "Tight"],
                  ["standard", "Standard"],
                  ["loose", "Loose"],
                ] as const
              }
              value={participant.confinement}
              onChange={(confinement) => edit({ confinement })}
            />
          )}
        </Field>
      </div>
      <fieldset>
        <legend className="font-medium">On a limit or an outage, fall back to</legend>
        <div className="mt-1 flex flex-wrap gap-x-4 gap-y-1">
          {providers
            .filter((id) => id !== provider)
            .map((id) => (
              <Checkbox
                key={id}
                checked={fallback.includes(id)}
                onChange={({ target }) =>
                  edit({
                    fallback: target.checked
                      ? [...fallback, id]
                      : fallback.filter((other) => other !== id),
                  })
                }
              >
                {id}
              </Checkbox>
            ))}
        </div>
        {fallback.length > 1 && (
          <p className="mt-1 text-muted text-sm">In this order: {fallback.join(", ")}.</p>
        )}
      </fieldset>
      <div className="space-y-1">
        {flag("auditor", "Auditor: judges every claim that the goal is met")}
        {flag("browser", "Browser: may use a real browser, with the profile you log in to")}
      </div>
    </Dialog>
  );
}
