import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { shell } from "@/api/desktop";
import { useTask } from "@/api/queries";
import { Button } from "@/components/Button";
import { ErrorNote } from "@/components/Callout";
import { FieldRow, Switch } from "@/components/Fields";
import { Page, Row, Rows, Section, Verbatim } from "@/components/Layout";
import { Loaded } from "@/components/States";
import { useAppInfo } from "./useAppInfo";

export function AppPane() {
  const info = useAppInfo();
  const log = useQuery({ queryKey: ["appLog"], queryFn: shell.appLog, gcTime: 0 });
  const startAtLogin = useTask(shell.setStartAtLogin, { onSuccess: () => info.refetch() });
  return (
    <Page>
      <Loaded query={info}>
        {(app) => (
          <Section title={`AutoDev ${app.version}`}>
            <ErrorNote error={app.problem} />
            <Rows>
              <FieldRow
                label="Start at login"
                hint="It waits in the tray, and tells you when a run needs you."
              >
                {(id) => (
                  <Switch
                    id={id}
                    checked={app.startAtLogin}
                    onCheckedChange={(on) => startAtLogin.mutate(on)}
                  />
                )}
              </FieldRow>
              <Row>
                <span className="shrink-0 grow font-medium">Command line</span>
                <code className="text-muted text-sm wrap-anywhere">
                  {app.program ?? "Not found"}
                </code>
              </Row>
            </Rows>
          </Section>
        )}
      </Loaded>
      <Section
        title="App log"
        hint={info.data && `Newest first, from ${info.data.logPath}`}
        actions={
          <Button icon={RotateCw} onClick={() => log.refetch()}>
            Refresh
          </Button>
        }
      >
        <Loaded query={log}>
          {(text) => (
            <Verbatim label="Log entries">
              {text.trim().split("\n").reverse().join("\n") || "It is empty."}
            </Verbatim>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
