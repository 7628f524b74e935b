import { TriangleAlert } from "lucide-react";
import type { TrustPreview, WouldRunKind } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Dialog } from "@/components/Dialog";
import { Row, Rows } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { Loaded } from "@/components/States";

const kinds: Record<WouldRunKind, string> = {
  participant: "Agent",
  provider: "Program",
  check: "Check",
  gate: "Runs unasked",
  cli_file: "CLI file",
};

function Preview({ preview: { folder, runs, warnings } }: { preview: TrustPreview }) {
  return (
    <>
      <p className="font-mono text-sm wrap-anywhere">{folder}</p>
      <Rows>
        <h3 className="bg-sunken px-4 py-2 font-medium">What its files would run</h3>
        {runs.length === 0 && (
          <Row className="text-muted">Nothing yet: it has no team and no checks.</Row>
        )}
        {runs.map(({ kind, name, what }, index) => (
          <div key={index} className="flex gap-3 px-4 py-2">
            <span className="w-22 shrink-0 text-muted">{kinds[kind]}</span>
            <span className="min-w-0 wrap-anywhere">
              {name && <span className="mr-2 font-medium">{name}</span>}
              <code className="whitespace-pre-wrap text-sm text-soft">{what}</code>
            </span>
          </div>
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
  const trust = useAction("trust", { inline: true, refreshes: ["status"], onSuccess: onClose });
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
