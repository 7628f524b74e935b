import { Hourglass, KeyRound, Smartphone, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { call, pageProject } from "@/api/call";
import type { Pairing } from "@/api/generated";
import { refresh, useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout, ErrorNote } from "@/components/Callout";
import { ConfirmButton } from "@/components/ConfirmButton";
import { CopyButton } from "@/components/CopyLine";
import { Page, Rows, Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { Loaded } from "@/components/States";

const reaches = {
  local: ["This computer only", "For a VPN or a tunnel that you set up yourself."],
  lan: ["The local network", "Unencrypted, so only for a network that you trust."],
  tunnel: ["Anywhere, through a tunnel", "Encrypted, by way of your own cloudflared."],
} as const;

type Reach = keyof typeof reaches;

function Off() {
  const [reach, setReach] = useState<Reach>("local");
  const start = useAction("startServer", { inline: true, onSuccess: () => refresh("pairing") });
  const request = {
    lan: reach === "lan",
    tunnel: reach === "tunnel",
    project: pageProject ?? undefined,
  };
  return (
    <>
      <fieldset aria-label="Reachable from">
        <Rows>
          {Object.entries(reaches).map(([value, [label, hint]]) => (
            <label key={value} className="flex items-center gap-3 px-4 py-2.5 hover:bg-hover">
              <input
                type="radio"
                name="reach"
                checked={reach === value}
                onChange={() => setReach(value as Reach)}
              />
              <span className="font-medium">
                {label} <span className="block font-normal text-muted text-sm">{hint}</span>
              </span>
            </label>
          ))}
        </Rows>
      </fieldset>
      <ErrorNote error={start.error} />
      <Button
        variant="primary"
        icon={Smartphone}
        busy={start.isPending}
        onClick={() => start.mutate(request)}
      >
        Start the phone server
      </Button>
    </>
  );
}

function On({ pairing: { url, link, qrCode, tunnel, warnings } }: { pairing: Pairing }) {
  const stop = useAction("stopServer", { onSuccess: () => refresh("pairing") });
  return (
    <>
      {tunnel.state === "opening" && (
        <Callout
          role="status"
          tone="accent"
          icon={Hourglass}
          title="The tunnel is opening. The code changes when it is up."
        />
      )}
      {warnings.map((warning) => (
        <Callout key={warning} tone="warn" icon={TriangleAlert} title={<Prose>{warning}</Prose>} />
      ))}
      <div className="card flex items-center gap-5 p-4">
        <img src={qrCode} alt="Pairing code" className="size-48 shrink-0 rounded-md border" />
        <div className="min-w-0 space-y-3">
          <div>
            <h3 className="font-medium text-prose">Scan this with the phone's camera</h3>
            <p className="text-muted">
              Whoever has the code can steer your runs, so keep it to yourself.
            </p>
          </div>
          <p className="flex items-center gap-1 font-mono text-sm wrap-anywhere">
            {url}
            <CopyButton label="the pairing link" text={link} />
          </p>
          <div className="flex flex-wrap gap-2">
            <ConfirmButton
              icon={KeyRound}
              question="Unpair every phone?"
              consequence="The token is replaced, and each phone must scan the new code."
              yes="Replace the token"
              run={() => call("rotateToken", null).then(() => refresh("pairing"))}
            >
              New token
            </ConfirmButton>
            <Button busy={stop.isPending} onClick={() => stop.mutate(null)}>
              Stop the server
            </Button>
          </div>
        </div>
      </div>
    </>
  );
}

export function PairingPane() {
  const query = useRead("pairing", null, { fresh: true });
  return (
    <Page>
      <Section
        title="Phone"
        hint="Read the report, answer the team and approve gates from your phone. It cannot change what a run may do."
      >
        <Loaded query={query}>{(pairing) => (pairing ? <On pairing={pairing} /> : <Off />)}</Loaded>
      </Section>
    </Page>
  );
}
