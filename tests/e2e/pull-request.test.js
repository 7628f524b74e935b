// What the phone shows of a pull request. `tests/it/forge` has the forge's side.

import fs from "node:fs";
import path from "node:path";
import { phoneTest } from "./support/phone.js";
import { ROOT } from "./support/sandbox.js";

phoneTest("the report follows the link, CI and the merge", async ({ project, phone }) => {
  project.agent("builder", "echo 1 > work.txt; claim").configure({ checks: ["true"] });
  await project.goal("Add a file").trust().runUntil("completed");
  const sample = path.join(ROOT, "tests/formats/v2/state/pull-request.json");
  const record = JSON.parse(fs.readFileSync(sample, "utf8"));
  const hear = (news) => {
    Object.assign(record.pullRequest, news, { checkedAt: new Date().toISOString() });
    project.write(project.stateFile("pull-request.json"), JSON.stringify(record));
  };
  hear({ ci: "failed" });

  await phone.page.goto(project.json("serve", "--detach", "--port", "0").link);
  await phone.tap("orchard");
  await phone.tap("Report", "tab");
  await phone.page.locator(`a[href="${record.pullRequest.url}"]`).waitFor();
  await phone.sees("CI failed");
  await phone.picture("pull-request");
  hear({ state: "merged" });
  await phone.sees(/^Merged$/);
});
