import { BellRing, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { NotifyKind } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Button } from "@/components/Button";
import { Callout } from "@/components/Callout";
import { Checkbox } from "@/components/Fields";
import { Page, Rows, Section } from "@/components/Layout";
import { Problems } from "@/components/Problems";
import { Loaded } from "@/components/States";
import { toast } from "@/components/Toasts";
import { PullRequestSetting } from "@/features/forge/PullRequestSetting";
import { lines } from "./parse";
import { Setting, SwitchSetting, TypedSetting } from "./Setting";

const occasions: Record<NotifyKind, string> = {
  turn: "The turn comes back to you",
  gate: "A gate opens",
  notice: "A notice arrives",
  completed: "A run completes",
  paused: "A run pauses",
  error: "A run fails",
};

function Occasions({ on: stored }: { on: NotifyKind[] }) {
  // Each click builds on the one before, whose save may still be under way.
  const [clicked, setClicked] = useState<NotifyKind[]>();
  const on = clicked ?? stored;
  return (
    <Setting stacked scope="machine" name="notify.on" label="Occasions">
      {(id, save) => (
        <div id={id} className="grid grid-cols-2 gap-1.5 lg:grid-cols-3">
          {(Object.keys(occasions) as NotifyKind[]).map((kind) => (
            <Checkbox
              key={kind}
              checked={on.includes(kind)}
              onChange={({ target }) => {
                const next = target.checked ? [...on, kind] : on.filter((other) => other !== kind);
                setClicked(next);
                save(next, () => setClicked((now) => (now === next ? undefined : now)));
              }}
            >
              {occasions[kind]}
            </Checkbox>
          ))}
        </div>
      )}
    </Setting>
  );
}

export function NotificationsPane() {
  const query = useRead("machineConfig", null);
  const test = useAction("testNotification", {
    onSuccess: (failures) => failures.length === 0 && toast("Test notification sent"),
  });
  const sendTest = (
    <Button icon={BellRing} busy={test.isPending} onClick={() => test.mutate(null)}>
      Send a test
    </Button>
  );
  return (
    <Loaded query={query}>
      {({ values: { notify, pullRequests, suspendOnCompletion }, problems }) => (
        <Page>
          <Problems problems={problems} />
          <Section
            title="Notifications"
            hint="For every project on this machine."
            actions={sendTest}
          >
            {test.data?.map((failure) => (
              <Callout
                key={failure}
                role="alert"
                tone="warn"
                icon={TriangleAlert}
                title={failure}
              />
            ))}
            <Rows>
              <Occasions on={notify.on} />
              <SwitchSetting
                scope="machine"
                name="notify.desktop"
                label="Desktop"
                value={notify.desktop}
              />
              <TypedSetting
                scope="machine"
                name="notify.webhook"
                label="Webhook"
                shape="line"
                placeholder="No webhook"
                value={notify.webhook ?? ""}
                parse={(text) => text.trim() || null}
              />
              <TypedSetting
                scope="machine"
                name="notify.command"
                label="Command"
                note="One argument on each line."
                shape="lines"
                placeholder="No command"
                value={notify.command?.join("\n") ?? ""}
                parse={(text) => (text.trim() ? lines(text) : null)}
              />
            </Rows>
          </Section>
          <Section title="When the night is over">
            <Rows>
              <SwitchSetting
                scope="machine"
                name="suspendOnCompletion"
                label="Suspend on completion"
                value={suspendOnCompletion}
              />
              <PullRequestSetting value={pullRequests} />
            </Rows>
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
