// The trial of a fresh checkout before the night, in the app and on the phone.

import assert from "node:assert/strict";
import { addList, counts, shop } from "./support/backlog.js";
import { phoneTest } from "./support/phone.js";
import { appTest } from "./support/scene.js";

/** Its check needs a file that git ignores, and its `setup` lasts until `go` is released. */
function lacking(sandbox) {
  const project = shop(sandbox).write(".gitignore", "_version.py\n");
  project.commit("Ignore the version");
  project.write("_version.py", "version = 1\n").configure({
    checks: ["cat _version.py"],
    setup: ['until [ -e "$SCRATCH/go" ]; do sleep 0.05; done'],
  });
  addList(project, ["Export", "Search"]);
  return project;
}

appTest("a missing file is named, and one click adds it", async ({ sandbox, launch }) => {
  const project = lacking(sandbox);
  const app = await launch(project);
  await app.click("tab", "Tasks");
  await app.click("button", "Start");
  await app.shows("Running until");
  sandbox.write(`${sandbox.scratch}/go`, "");
  await app.shows("which git ignores");
  await app.isAccessible();
  await app.namesNoCommand();

  await app.click("tab", "Team");
  await app.click("button", "Rehearse");
  await app.find("button", "Rehearse anyway");
  await app.click("tab", "Tasks");
  await app.click("button", "Copy _version.py for each task");
  await counts(project, { completed: 2 });
  assert.deepEqual(project.json("config", "get", "copy"), ["_version.py"]);
});

phoneTest("the phone takes the fix, and keeps the start time", async ({ sandbox, phone }) => {
  const project = lacking(sandbox);
  sandbox.write(`${sandbox.scratch}/go`, "");
  const later = new Date(Date.now() + 6 * 3600_000).toISOString().slice(11, 16);
  assert.throws(() => project.autodev("task", "start", "--at", later), /_version\.py/);
  const { at } = project.json("task", "report");
  await phone.page.goto(project.json("serve", "--detach", "--port", "0").link);
  await phone.tap(/^storefront/);
  await phone.sees("Tasks cannot work in a fresh checkout");
  await phone.picture("trial");
  await phone.tap("Copy _version.py for each task");
  await phone.sees("The checks pass in a fresh checkout.");
  await phone.picture("trial-passed");
  assert.equal(project.json("task", "report").at, at);
});
