import { TriangleAlert } from "lucide-react";
import type { EditedText } from "@/api/generated";
import { refresh, useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout, ErrorNote } from "@/components/Callout";
import { TextArea } from "@/components/Fields";
import { Section, Verbatim } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { toast, toastUndo } from "@/components/Toasts";
import { Editable } from "@/features/trust/Editable";
import { submitOnCommandEnter } from "@/lib/keys";
import { useStore } from "@/lib/store";
import { drafts } from "./drafts";

const texts = {
  goal: {
    title: "Goal",
    hint: "What the team works towards, and what the auditor judges by. Your messages are added to it.",
    save: "saveGoal",
  },
  memory: {
    title: "Memory",
    hint: "What the team has learnt, a line each. Every turn reads it.",
    save: "saveMemory",
  },
} as const;

type Which = keyof typeof texts;

function Editor({ which, disk }: { which: Which; disk: EditedText }) {
  const { title, save: operation } = texts[which];
  const draft = drafts[which];
  const edited = useStore(draft);
  const save = useAction(operation, {
    inline: true,
    async onSuccess() {
      await refresh(which);
      draft.set(null);
      toast(`${title} saved`);
    },
  });
  const overtaken = edited !== null && edited.version !== disk.version && !save.isPending;
  const discard = () => {
    draft.set(null);
    toastUndo("Your changes were discarded", () => draft.set(edited));
  };
  const { text, version } = edited ?? disk;
  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (edited && !overtaken) save.mutate(edited);
      }}
    >
      <TextArea
        aria-label={title}
        rows={which === "goal" ? 11 : 6}
        className="px-3.5 py-3 font-mono text-sm/5"
        readOnly={disk.held || save.isPending}
        value={text}
        onChange={(event) => draft.set({ text: event.target.value, version })}
        onKeyDown={submitOnCommandEnter}
      />
      {disk.held && (
        <p className="text-muted">
          Accept or discard the edit that is held back before you change this.
        </p>
      )}
      {overtaken ? (
        <Callout
          role="alert"
          tone="warn"
          icon={TriangleAlert}
          title={`The file changed while you were editing. ${disk.text ? "It now reads:" : "It is empty now."}`}
          actions={
            <Button onClick={() => save.mutate({ text, version: disk.version })}>
              Replace it with mine
            </Button>
          }
        >
          {disk.text && <Verbatim label="The newer version">{disk.text}</Verbatim>}
        </Callout>
      ) : (
        <ErrorNote error={edited && save.error} />
      )}
      {edited && (
        <div className="flex justify-end gap-2">
          <Button onClick={discard}>Discard my changes</Button>
          <Button type="submit" variant="primary" disabled={overtaken} busy={save.isPending}>
            Save {which}
          </Button>
        </div>
      )}
    </form>
  );
}

export function TextEditor({ which }: { which: Which }) {
  const query = useRead(which, null);
  return (
    <Section title={texts[which].title} hint={texts[which].hint}>
      <Loaded query={query}>
        {(disk) => (
          <Editable className="">
            <Editor which={which} disk={disk} />
          </Editable>
        )}
      </Loaded>
    </Section>
  );
}
