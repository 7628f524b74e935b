import type { PullRequests } from "@/api/generated";
import { Switch } from "@/components/Fields";
import { Setting } from "@/features/settings/Setting";

export function PullRequestSetting({ value }: { value: PullRequests }) {
  return (
    <Setting scope="machine" name="pullRequests" label="Open a pull request for verified work">
      {(id, save) => (
        <Switch
          id={id}
          checked={value === "verified"}
          onCheckedChange={(on) => save(on ? "verified" : "never")}
        />
      )}
    </Setting>
  );
}
