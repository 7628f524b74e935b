import type { Settings } from "@/api/generated";
import { Rows, Section } from "@/components/Layout";
import { stepSwitches } from "@/features/report/steps";
import { limit } from "./parse";
import { LinesSetting, SwitchSetting, TypedSetting } from "./Setting";

export function ProofSettings({ values: { setup, copy, protect, proof } }: { values: Settings }) {
  return (
    <>
      <Section
        title="Proof"
        hint="These steps run the checks again. Turn one off if the suite is slow."
      >
        <Rows>
          {stepSwitches.map(([key, label]) => (
            <SwitchSetting key={key} name={`proof.${key}`} label={label} value={proof[key]} />
          ))}
          <TypedSetting
            name="proof.mutationMinutes"
            label="Minutes for changed lines"
            shape="number"
            placeholder="10"
            value={String(proof.mutationMinutes)}
            parse={(text) => limit(text) ?? 10}
          />
          <LinesSetting
            name="proof.knownFailures"
            label="Known failures"
            placeholder="None"
            value={proof.knownFailures}
          />
          <LinesSetting
            name="proof.reports"
            label="Test reports"
            placeholder="None"
            value={proof.reports}
          />
          <LinesSetting
            name="proof.allowSecrets"
            label="Not secrets"
            placeholder="None"
            value={proof.allowSecrets}
          />
          <LinesSetting name="protect" label="Protected paths" placeholder="None" value={protect} />
          <LinesSetting
            name="proof.tests"
            label="More test files"
            placeholder="None"
            value={proof.tests}
          />
        </Rows>
      </Section>
      <Section
        title="Fresh checkouts"
        hint="The proof, landing and worktrees use one. Most projects need nothing here."
      >
        <Rows>
          <LinesSetting name="setup" label="Setup commands" placeholder="None" value={setup} />
          <LinesSetting name="copy" label="Files to copy" placeholder="None" value={copy} />
        </Rows>
      </Section>
    </>
  );
}
