import { ChevronRight, ListX, RotateCw, Star } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { ProviderInfo, QuotaMeter } from "@/api/generated";
import { refresh, useAction, useRead } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { CopyLine } from "@/components/CopyLine";
import { Rows, Section } from "@/components/Layout";
import { Menu } from "@/components/Menu";
import { Loaded } from "@/components/States";
import { Quota } from "./Quota";

function State({ provider: { installed, version, login, outdated } }: { provider: ProviderInfo }) {
  if (!installed) return <Badge>Not installed</Badge>;
  if (!version) return <Badge tone="bad">Does not run</Badge>;
  if (login === "logged_out") return <Badge tone="warn">Logged out</Badge>;
  if (outdated) return <Badge tone="warn">Outdated</Badge>;
  return <Badge tone="good">{login === "logged_in" ? "Logged in" : "Found"}</Badge>;
}

function Provider({ provider, meter }: { provider: ProviderInfo; meter?: QuotaMeter }) {
  const { id, name, version, adopted, isDefault, mend: fix } = provider;
  const again = { onSuccess: () => Promise.all([refresh("providers"), refresh("readiness")]) };
  const adopt = useAction("adoptProvider", again);
  const forget = useAction("forgetProvider", again);
  const more = [
    { label: "Make it the default", icon: Star, run: () => adopt.mutate({ id, first: true }) },
    { label: "Stop using it", icon: ListX, run: () => forget.mutate({ id }) },
  ];
  return (
    <div className="space-y-1.5 px-4 py-2">
      <div className="flex min-h-7 items-center gap-2">
        <span className="font-medium">{name}</span>
        <span className="grow truncate text-muted text-sm">{version}</span>
        {adopted && <Badge tone="accent">{isDefault ? "Default" : "In use"}</Badge>}
        <State provider={provider} />
        {adopted && <Menu label={`More for ${name}`} items={more.slice(isDefault ? 1 : 0)} />}
        {!adopted && version && (
          <Button
            aria-label={`Use ${name}`}
            busy={adopt.isPending}
            onClick={() => adopt.mutate({ id })}
          >
            Use
          </Button>
        )}
      </div>
      {fix && <CopyLine label={`the command for ${name}`} text={fix} />}
      {meter && <Quota meter={meter} />}
    </div>
  );
}

/** They stay folded away once there is one to work with. */
function Missing({ providers, open }: { providers: ProviderInfo[]; open: boolean }) {
  if (providers.length === 0) return null;
  return (
    <details open={open} className="group">
      <summary className="flex cursor-default items-center gap-2 px-4 py-2.5 text-muted -outline-offset-2">
        <ChevronRight className="size-3.5 group-open:rotate-90" />
        {open
          ? "No agent CLI was found. Install one, then check again."
          : `Not installed: ${providers.map(({ name }) => name).join(", ")}`}
      </summary>
      <div className="grid grid-cols-[auto_1fr] items-center gap-x-4 gap-y-1.5 px-4 pb-3">
        {providers.map(({ id, name, mend: fix }) => (
          <Fragment key={id}>
            <span className="font-medium">{name}</span>
            <CopyLine label={`the command for ${name}`} text={fix ?? ""} />
          </Fragment>
        ))}
      </div>
    </details>
  );
}

function List({ providers, meters }: { providers: ProviderInfo[]; meters: QuotaMeter[] }) {
  const present = providers.filter(({ installed, adopted }) => installed || adopted);
  // The machine's meters also hold the own providers of other projects.
  const defined = useRead("config", null).data?.values.providers ?? {};
  const own = meters.filter(
    ({ provider }) => provider in defined && !providers.some(({ id }) => id === provider),
  );
  return (
    <>
      {present.map((provider) => (
        <Provider
          key={provider.id}
          provider={provider}
          meter={meters.find((meter) => meter.provider === provider.id)}
        />
      ))}
      {own.map((meter) => (
        <div key={meter.provider} className="space-y-1 px-4 py-2.5">
          <p className="font-medium">{meter.provider}</p>
          <Quota meter={meter} />
        </div>
      ))}
      <Missing
        providers={providers.filter((one) => !present.includes(one))}
        open={present.length === 0}
      />
    </>
  );
}

interface Props {
  title: string;
  hint: string;
  meters?: QuotaMeter[];
  actions?: ReactNode;
}

/** The agent CLIs of this machine, each with the command that fixes it if one is needed. */
export function Providers({ title, hint, meters = [], actions }: Props) {
  const query = useRead("providers", null);
  const again = (
    <Button
      icon={RotateCw}
      busy={query.isFetching}
      onClick={() => Promise.all([query.refetch(), refresh("readiness")])}
    >
      Check again
    </Button>
  );
  return (
    <Section
      title={title}
      hint={hint}
      actions={
        <>
          {actions}
          {again}
        </>
      }
    >
      <Rows>
        <Loaded query={query}>
          {(providers) => <List providers={providers} meters={meters} />}
        </Loaded>
      </Rows>
    </Section>
  );
}
