// What the app and the phone show of a pull request. `tests/it/forge` has the forge's side.

import fs from "node:fs";
import path from "node:path";
import { addList, shop } from "./support/backlog.js";
import { phoneTest } from "./support/phone.js";
import { ROOT } from "./support/sandbox.js";
import { appTest } from "./support/scene.js";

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

appTest("the preview names unpushed commits, and lists what goes", async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  const [url, bare] = ["https://github.com/acme/shop.git", `${project.path}-remote`];
  project.git("init", "-q", "--bare", bare);
  project.git("remote", "add", "origin", url);
  project.git("config", `url.${bare}.insteadOf`, url);
  project.git("push", "-q", "origin", "main");
  project.write("notes.txt", "Mine\n");
  project.git("add", "notes.txt");
  project.git("commit", "-qm", "Keep <b>notes</b>");
  addList(project, ["Export"]);
  project.autodev("task", "run");

  const app = await launch(project);
  await app.click("tab", "Tasks");
  await app.click("button", "Open pull request");
  await app.shows("Keep <b>notes</b>");
  await app.screenshot(path.join(ROOT, "target/screenshots/unpushed-commits.png"));
  await app.click("button", "Cancel");
  project.git("push", "-q", "origin", "main");
  await app.click("button", "Open pull request");
  await app.shows("1 commit will be pushed");
  await app.isAccessible();
  await app.screenshot(path.join(ROOT, "target/screenshots/commits-to-push.png"));
});
