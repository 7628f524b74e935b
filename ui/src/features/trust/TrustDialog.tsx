import { TriangleAlert } from "lucide-react";
import type { TrustPreview, WouldRunKind } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Row, Rows } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { Loaded } from "@/components/States";
import { stepSwitches } from "@/features/report/steps";

const kinds: Record<WouldRunKind, string> = {
  participant: "Agent",
  provider: "Program",
  check: "Check",
  gate: "Runs unasked",
  cli_file: "CLI file",
};

/** Settings that are listed with the checks, under their keys. */
const settings: Record<string, string> = { setup: "Setup", copy: "Copies" };

function Entry({ label, name, what }: { label: string; name?: string; what: string }) {
  return (
    <div className="flex gap-3 px-4 py-2">
      <span className="w-22 shrink-0 text-muted">{label}</span>
      <span className="min-w-0 wrap-anywhere">
        {name && <span className="mr-2 font-medium">{name}</span>}
        <code className="whitespace-pre-wrap text-sm text-soft">{what}</code>
      </span>
    </div>
  );
}

/** What the folder's settings add to the proof, or take from it. */
function ProofRules() {
  const values = useRead("config", null).data?.values;
  if (!values) return null;
  const { protect, proof } = values;
  const off = stepSwitches.filter(([key]) => !proof[key]).map(([, label]) => label);
  const rules = Object.entries({
    "Turned off": off,
    Protected: protect,
    "Also tests": proof.tests,
  });
  const set = rules.filter(([, items]) => items.length > 0);
  if (set.length === 0) return null;
  return (
    <Rows>
      <h3 className="bg-sunken px-4 py-2 font-medium">How it would have the work proved</h3>
      {set.map(([label, items]) => (
        <Entry key={label} label={label} what={items.join(", ")} />
      ))}
    </Rows>
  );
}

function Preview({ preview: { folder, runs, sandbox, warnings } }: { preview: TrustPreview }) {
  return (
    <>
      <p className="font-mono text-sm wrap-anywhere">{folder}</p>
      <Rows>
        <h3 className="bg-sunken px-4 py-2 font-medium">What its files would run</h3>
        {runs.length === 0 && (
          <Row className="text-muted">Nothing yet: it has no team and no checks.</Row>
        )}
        {runs.map(({ kind, name, what }, index) => {
          const setting = kind === "check" && settings[name];
          return (
            <Entry
              key={index}
              label={setting || kinds[kind]}
              name={setting ? "" : name}
              what={what}
            />
          );
        })}
      </Rows>
      <ProofRules />
      <Rows>
        <h3 className="bg-sunken px-4 py-2 font-medium">The sandbox</h3>
        {sandbox.map((line, index) => (
          <p key={index} className="px-4 py-2 text-soft wrap-anywhere">
            {line}
          </p>
        ))}
      </Rows>
      {warnings.map((warning) => (
        <Callout key={warning} tone="warn" icon={TriangleAlert} title={<Prose>{warning}</Prose>} />
      ))}
    </>
  );
}

export function TrustDialog({ onClose }: { onClose(): void }) {
  const preview = useRead("trustPreview", null, { fresh: true });
  const trust = useAction("trust", {
    inline: true,
    refreshes: ["status", "backlog", "doctor"],
    onSuccess: onClose,
  });
  return (
    <Dialog
      size="medium"
      title="Trust this folder?"
      description="Agents will edit its files and run commands as you. Trust it only if you know where it came from. Until you do, nothing in it runs."
      onClose={onClose}
      cancelLabel="Open read-only"
      error={trust.error}
      confirm={{
        label: "Trust",
        disabled: !preview.data,
        busy: trust.isPending,
        run: () => trust.mutate(null),
      }}
    >
      <Loaded query={preview}>{(preview) => <Preview preview={preview} />}</Loaded>
    </Dialog>
  );
}
