import { ShieldAlert } from "lucide-react";
import type { ApiError, SandboxSettings as Values } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Callout } from "@/components/Callout";
import { Select, Switch } from "@/components/Fields";
import { Rows, Section } from "@/components/Layout";
import { Prose } from "@/components/Prose";
import { draftStore } from "@/lib/drafts";
import { LinesSetting, Setting } from "./Setting";

const networks = [
  ["listed", "Listed domains"],
  ["open", "Open"],
] as const;

/** The config holds either a list or "open", so the list is kept here meanwhile. */
const domainsBefore = draftStore<string[]>("domains", []);

export const sandboxHint =
  "Agents and checks write only the project, see only the tools in your home folder, and reach only listed domains.";

/** Why the sandbox does not work on this machine, and the fix. */
export function SandboxFault({ fault, on }: { fault: ApiError; on: boolean }) {
  return (
    <Callout tone="warn" icon={ShieldAlert} title={<Prose>{fault.message}</Prose>}>
      <Prose>{`${fault.hint}${on ? " Until then the run pauses." : ""}`}</Prose>
    </Callout>
  );
}

function Openings({ values: { writable, readable, variables, network } }: { values: Values }) {
  const open = network === "open";
  return (
    <>
      <LinesSetting
        name="sandbox.writable"
        label="Also writable"
        placeholder="Nothing more"
        value={writable}
      />
      <LinesSetting
        name="sandbox.readable"
        label="Readable after all"
        placeholder="Your home folder stays hidden"
        value={readable}
      />
      <LinesSetting
        name="sandbox.variables"
        label="Variables passed on"
        placeholder="Tokens stay hidden"
        value={variables}
      />
      <Setting
        name="sandbox.network"
        label="Network"
        note={open ? "An open network can carry the project out." : undefined}
      >
        {(id, save) => (
          <Select
            id={id}
            className="shrink-0"
            options={networks}
            value={open ? "open" : "listed"}
            onChange={(kind) => {
              if (!open) domainsBefore.set(network);
              save(kind === "open" ? "open" : domainsBefore.get());
            }}
          />
        )}
      </Setting>
      {!open && (
        <LinesSetting
          name="sandbox.network"
          label="Domains"
          placeholder="Only the vendor, the package registries and your mirrors"
          value={network}
        />
      )}
    </>
  );
}

export function SandboxSettings({ values }: { values: Values }) {
  const fault = useRead("sandbox", null, { fresh: true }).data?.fault;
  const on = values.mode === "on";
  return (
    <Section
      title="Sandbox"
      hint={on ? sandboxHint : "Without it, agents and checks can read and write all that you can."}
    >
      <div className="space-y-3">
        {fault && <SandboxFault fault={fault} on={on} />}
        <Rows>
          <Setting name="sandbox.mode" label="Use the sandbox">
            {(id, save) => (
              <Switch id={id} checked={on} onCheckedChange={(on) => save(on ? "on" : "off")} />
            )}
          </Setting>
          {on && <Openings values={values} />}
        </Rows>
      </div>
    </Section>
  );
}
