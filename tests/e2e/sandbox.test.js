// Where the sandbox does not work or the work needs more: the cause, and the one action.

import assert from "node:assert/strict";
import path from "node:path";
import { ready } from "./support/night.js";
import { phoneTest } from "./support/phone.js";
import { ROOT } from "./support/sandbox.js";
import { appTest } from "./support/scene.js";

const DENIED = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1";
const picture = (name) => path.join(ROOT, "target/screenshots", `sandbox-${name}.png`);

appTest("a run pauses for want of a sandbox, and goes on without", async ({ sandbox, launch }) => {
  sandbox.program("bwrap", DENIED);
  const project = await ready(sandbox, "orchard", "post Hello user").runUntil("paused");
  const app = await launch(project);

  await app.shows("setting up uid map");
  await app.isAccessible();
  await app.screenshot(picture("paused"));
  await app.click("button", "Go without the sandbox");
  await app.showsStatus("Awaiting you");
  assert.equal(project.json("config", "get", "sandbox.mode"), "off");
});

phoneTest("what the trial wanted is allowed with one tap", async ({ sandbox, project, phone }) => {
  sandbox.write("data/prices.csv", "42");
  sandbox.write("data/stock.csv", "7");
  project.agent("builder", "echo 1 > one.txt; claim");
  project.configure({ checks: ["cat ~/data/prices.csv ~/data/stock.csv"] }).trust();
  project.autodev("task", "add", "Count");
  assert.throws(() => project.autodev("task", "start"), /sandbox kept it from reading/);

  await phone.page.goto(project.json("serve", "--detach", "--port", "0").link);
  await phone.tap("orchard");
  await phone.sees("~/data/stock.csv");
  await phone.picture("sandbox-needs");
  await phone.tap("Allow them");
  await phone.sees("ready to land");

  sandbox.program("bwrap", DENIED);
  project.autodev("task", "add", "Count again");
  project.configure({ checks: ["true"] });
  assert.throws(() => project.autodev("task", "start"), /does not work here/);
  await phone.sees("setting up uid map");
  await phone.picture("sandbox-broken");
  await phone.tap("Go without the sandbox");
  await phone.sees("2 tasks are ready to land");
});
