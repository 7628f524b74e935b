// The demo and a small backlog. `make test-install` runs these on installed programs too.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { addList, shop } from "./support/backlog.js";
import { eventually } from "./support/poll.js";
import { PROGRAMS, Sandbox } from "./support/sandbox.js";
import { appTest } from "./support/scene.js";

const AUTODEV = path.join(PROGRAMS, "autodev");

test("the command line links no GTK or WebKit, and completes the demo", (t) => {
  const sandbox = new Sandbox();
  t.after(() => sandbox.close());
  assert.doesNotMatch(sandbox.ok("ldd", [AUTODEV]), /gtk|webkit/);
  assert.match(sandbox.ok(AUTODEV, ["demo"]), /complete/i);
});

test("the command line works through a backlog, and lands it", (t) => {
  const sandbox = new Sandbox();
  t.after(() => sandbox.close());
  const project = shop(sandbox);
  const ids = addList(project, ["Export orders", "Cache the tree"]);
  project.autodev("task", "add", "Describe it", "--id", "describe", "--after", ids[0]);
  project.autodev("task", "run");
  project.autodev("task", "land", "--all");
  for (const id of [...ids, "describe"]) assert.match(project.git("show", `main:${id}.txt`), /^1/);
});

test("the command line proves a branch", (t) => {
  const sandbox = new Sandbox();
  t.after(() => sandbox.close());
  const project = sandbox
    .project()
    .configure({ checks: ["sh greet.sh | grep -q Hello"], proof: {} });
  project.trust().git("switch", "-qc", "greeting");
  project.write("greet.sh", "echo Hello\n").write("part.sh", "echo Bye\n").commit("Greet");
  assert.deepEqual(
    project.json("prove").gaps.map(({ kind, path }) => [kind, path]),
    [["untested", "part.sh"]],
  );
});

appTest("the app opens, and completes the demo", async ({ sandbox, launch }) => {
  const app = await launch();
  await app.shows("scripted");
  await app.click("button", "Run the sample");
  const listed = () => JSON.parse(sandbox.ok(AUTODEV, ["workspaces", "--json"]))[0];
  await app.switchTo(sandbox.adopt((await eventually("the sample project", listed)).path));

  await app.shows("3 tasks are ready to land and 1 needs you.");
  await app.click("button", /^Completed Fix/);
  await app.showsStatus("Completed");
  await app.shows("Checked and audited");
});
