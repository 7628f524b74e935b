import { useRead } from "@/api/queries";
import { Select } from "@/components/Fields";
import { Page, Rows, Section } from "@/components/Layout";
import { Problems } from "@/components/Problems";
import { Loaded } from "@/components/States";
import { Editable } from "@/features/trust/Editable";
import { ceilingLabels, guardLabels, LimitSettings } from "./LimitSettings";
import { OwnProviders } from "./OwnProviders";
import { ProofSettings } from "./ProofSettings";
import { SandboxSettings } from "./SandboxSettings";
import { LinesSetting, NumberSetting, Setting, SwitchSetting } from "./Setting";
import { TaskCeilings } from "./TaskCeilings";

const branches = [
  ["new", "A new branch"],
  ["current", "The current one"],
] as const;

const landings = [
  ["merge", "With its own commits"],
  ["squash", "As one commit"],
] as const;

export function ProjectPane() {
  const query = useRead("config", null);
  return (
    <Loaded query={query}>
      {({
        values,
        values: { checks, limits, retry, gates, git, backlog, sandbox, providers },
        problems,
        oneCeiling,
      }) => (
        <Page>
          <Editable className="space-y-7">
            <Problems problems={problems} />
            <Section
              title="Commands"
              hint="A change is saved when you leave its field, and holds from the next turn on."
            >
              <Rows>
                <LinesSetting name="checks" label="Checks" placeholder="No checks" value={checks} />
                <LinesSetting
                  name="gates.autoApprove"
                  label="Approved gates"
                  placeholder="Every gate asks you"
                  value={gates.autoApprove}
                />
              </Rows>
            </Section>
            <Section
              title="Ceilings"
              hint="The run pauses at these, and goes on only once they are raised. Empty is no limit."
            >
              <Rows>
                <LimitSettings labels={ceilingLabels} limits={limits} />
              </Rows>
            </Section>
            <Section title="Tasks" hint="The ceilings above bound each task too.">
              <Rows>
                <NumberSetting name="backlog.lanes" label="Tasks at once" value={backlog.lanes} />
                <SwitchSetting
                  name="backlog.integrate"
                  label="Merge and check at night"
                  value={backlog.integrate}
                />
                <Setting name="backlog.land" label="Land a task">
                  {(id, save) => (
                    <Select
                      id={id}
                      className="shrink-0"
                      options={landings}
                      value={backlog.land}
                      onChange={(way) => save(way)}
                    />
                  )}
                </Setting>
                <SwitchSetting
                  name="forge.followUp"
                  label="Follow up pull requests"
                  value={values.forge.followUp}
                />
                <TaskCeilings backlog={backlog} shared={oneCeiling} />
              </Rows>
            </Section>
            <Section title="Guards" hint="These catch a run that is getting nowhere.">
              <Rows>
                <LimitSettings labels={guardLabels} limits={limits} />
                <NumberSetting
                  name="retry.baseSeconds"
                  label="First retry"
                  value={retry.baseSeconds}
                />
              </Rows>
            </Section>
            <ProofSettings values={values} />
            <SandboxSettings values={sandbox} />
            <Section title="Git">
              <Rows>
                <SwitchSetting name="git.commit" label="Commit each turn" value={git.commit} />
                <Setting name="git.branch" label="Branch">
                  {(id, save) => (
                    <Select
                      id={id}
                      className="shrink-0"
                      options={branches}
                      value={git.branch}
                      onChange={(branch) => save(branch)}
                    />
                  )}
                </Setting>
              </Rows>
            </Section>
            <OwnProviders providers={providers} />
          </Editable>
        </Page>
      )}
    </Loaded>
  );
}
