import { useState } from "react";
import { call } from "@/api/call";
import type { ApiError, BranchReport } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { Field, Select } from "@/components/Fields";
import { Prose } from "@/components/Prose";
import { createStore, useStore } from "@/lib/store";
import { Doubts } from "./Doubts";
import { Gaps } from "./Gaps";
import { Proof } from "./Proof";
import { ProofBadge } from "./ProofBadge";

interface Attempt {
  /** The branch that is being proved. */
  running?: string;
  report?: BranchReport;
  error?: ApiError;
}

/** A proof takes minutes, so it outlasts its dialog. */
const attempt = createStore<Attempt>({});

function prove(revision: string, base: string) {
  if (attempt.get().running) return;
  attempt.set({ running: revision });
  call("prove", { revision, base: base || undefined }).then(
    (report) => attempt.set({ report }),
    (error: ApiError) => attempt.set({ error }),
  );
}

function Result({ report }: { report: BranchReport }) {
  return (
    <section aria-label="Result" className="space-y-5 border-t pt-4">
      <div className="space-y-1">
        <h3 className="font-semibold text-lg wrap-anywhere">
          <Prose>{report.headline}</Prose>
        </h3>
        <p className="flex flex-wrap items-center gap-2 text-muted">
          <ProofBadge badge={report.badge} />
          {report.title}
        </p>
      </div>
      <Doubts doubts={report.doubts} />
      <Gaps report={report} />
      <Proof report={report} canCheck={false} />
    </section>
  );
}

export function ProveDialog({ onClose }: { onClose(): void }) {
  const { data: branches = [], error: unread } = useRead("branches", null, { fresh: true });
  const { running, report, error } = useStore(attempt);
  const [chosen, choose] = useState(running);
  const [base, setBase] = useState("");
  const revision = chosen ?? branches[0] ?? "";
  const options = branches.map((name) => [name, name] as const);
  return (
    <Dialog
      title="Prove a branch"
      description="Any branch, whoever wrote it. No model is called, and your files are not touched."
      size={report ? "wide" : "medium"}
      onClose={onClose}
      cancelLabel="Close"
      error={error ?? unread}
      confirm={{
        label: "Prove",
        busy: Boolean(running),
        disabled: !revision,
        run: () => prove(revision, base),
      }}
    >
      <div className="grid grid-cols-2 gap-4">
        <Field label="Branch">
          {(id) => <Select id={id} options={options} value={revision} onChange={choose} />}
        </Field>
        <Field label="Against">
          {(id) => (
            <Select
              id={id}
              options={[["", "The main branch"], ...options]}
              value={base}
              onChange={setBase}
            />
          )}
        </Field>
      </div>
      {running && (
        <p role="status" className="text-soft">
          Proving {running}. The checks run several times, and go on if you close this.
        </p>
      )}
      {report && <Result report={report} />}
    </Dialog>
  );
}
