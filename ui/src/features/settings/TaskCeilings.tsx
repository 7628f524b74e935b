import { call } from "@/api/call";
import type { BacklogSettings } from "@/api/generated";
import { useTask } from "@/api/queries";
import { FieldRow, Switch } from "@/components/Fields";
import { NumberSetting } from "./Setting";

const labels = { maxCostUsd: "All tasks' cost, in dollars", maxTokens: "All tasks' tokens" };
const names = ["maxCostUsd", "maxTokens"] as const;

/** `shared`: the tasks have no ceilings of their own. */
export function TaskCeilings({ backlog, shared }: { backlog: BacklogSettings; shared: boolean }) {
  const separate = useTask(
    async (on: boolean) => {
      for (const name of names) {
        const key = `backlog.${name}`;
        await (on
          ? call("setConfig", { key, value: backlog[name] })
          : call("unsetConfig", { key }));
      }
    },
    { refreshes: ["config"] },
  );
  return (
    <>
      <FieldRow
        label="Give the tasks ceilings of their own"
        hint="Otherwise the spend and the tokens above are for the run and all tasks together."
      >
        {(id) => <Switch id={id} checked={!shared} onCheckedChange={separate.mutate} />}
      </FieldRow>
      {!shared &&
        names.map((name) => (
          <NumberSetting
            key={name}
            name={`backlog.${name}`}
            label={labels[name]}
            value={backlog[name]}
          />
        ))}
    </>
  );
}
