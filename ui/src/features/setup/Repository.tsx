import { GitBranch } from "lucide-react";
import type { InitOptions, InitPlan } from "@/api/generated";
import { Callout } from "@/components/Callout";
import { Checkbox } from "@/components/Fields";
import { Prose } from "@/components/Prose";
import { draftStore } from "@/lib/drafts";
import { useStore } from "@/lib/store";

type Offer = "firstCommit" | "checkout";

const declined = draftStore<Offer[]>("declined offers", []);

/** What the repository's files suggest, and the config does not have yet. */
function suggested({ setup, copy, suggestedSetup, suggestedCopy }: InitPlan) {
  const unless = (set: string[], items: string[]) =>
    set.length === 0 && items.length > 0 ? items : undefined;
  return { setup: unless(setup, suggestedSetup), copy: unless(copy, suggestedCopy) };
}

const wanted = (offer: Offer) => !declined.get().includes(offer);

export const wantsFirstCommit = (plan: InitPlan) => plan.needsFirstCommit && wanted("firstCommit");

/** What a fresh checkout is to get, unless the user has declined that. */
export function checkoutOffer(plan: InitPlan): Pick<InitOptions, "setup" | "copy"> {
  return wanted("checkout") ? suggested(plan) : {};
}

/** Once it is in the config, it must not come back after the user has taken it out. */
export function closeCheckoutOffer() {
  if (wanted("checkout")) declined.set([...declined.get(), "checkout"]);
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

export function FreshCheckout({ plan }: { plan: InitPlan }) {
  const { setup, copy } = suggested(plan);
  const quoted = (items: string[]) => items.map((item) => `\`${item}\``).join(", ");
  const steps = [setup && `run ${quoted(setup)}`, copy && `copy in ${quoted(copy)}`].filter(
    Boolean,
  );
  if (steps.length === 0) return null;
  return (
    <Choice offer="checkout">{`When they run in a fresh checkout, first ${steps.join(" and ")}`}</Choice>
  );
}
