import { GitBranch } from "lucide-react";
import type { InitOptions, InitPlan } from "@/api/generated";
import { Callout } from "@/components/Callout";
import { Checkbox } from "@/components/Fields";
import { Prose } from "@/components/Prose";
import { draftStore } from "@/lib/drafts";
import { useStore } from "@/lib/store";

type Offer = "firstCommit" | "checkout";

const declined = draftStore<Offer[]>("declined offers", []);

/** What setting up does beyond the page's fields, as far as the user has not declined it. */
export function offers(plan: InitPlan): Pick<InitOptions, "firstCommit" | "setup" | "copy"> {
  const wanted = (offer: Offer) => !declined.get().includes(offer);
  const list = (items: string[]) =>
    !plan.hasConfig && wanted("checkout") && items.length > 0 ? items : undefined;
  return {
    firstCommit: plan.needsFirstCommit && wanted("firstCommit"),
    setup: list(plan.suggestedSetup),
    copy: list(plan.suggestedCopy),
  };
}

function Choice({ offer, children }: { offer: Offer; children: string }) {
  const others = useStore(declined).filter((other) => other !== offer);
  return (
    <Checkbox
      checked={!declined.get().includes(offer)}
      onChange={({ target }) => declined.set(target.checked ? others : [...others, offer])}
    >
      <span>
        <Prose>{children}</Prose>
      </span>
    </Checkbox>
  );
}

export function FirstCommit({ plan: { inGit, needsFirstCommit } }: { plan: InitPlan }) {
  if (inGit && !needsFirstCommit) return null;
  return (
    <Callout
      tone="accent"
      icon={GitBranch}
      title={
        inGit ? "This repository has no commit yet." : "This folder is not a git repository yet."
      }
    >
      {!inGit && <p>Setting it up makes one, since each turn is a commit.</p>}
      {needsFirstCommit && (
        <Choice offer="firstCommit">
          Commit the existing files, so that changes to them can land
        </Choice>
      )}
    </Callout>
  );
}

export function FreshCheckout({
  plan: { hasConfig, suggestedSetup, suggestedCopy },
}: {
  plan: InitPlan;
}) {
  const quoted = (items: string[]) => items.map((item) => `\`${item}\``).join(", ");
  const steps = [
    suggestedSetup.length > 0 && `run ${quoted(suggestedSetup)}`,
    suggestedCopy.length > 0 && `copy in ${quoted(suggestedCopy)}`,
  ].filter(Boolean);
  if (hasConfig || steps.length === 0) return null;
  return (
    <Choice offer="checkout">{`When they run in a fresh checkout, first ${steps.join(" and ")}`}</Choice>
  );
}
