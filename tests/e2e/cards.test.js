// The card at the top: whatever needs the user, with the button that fixes it.

import assert from "node:assert/strict";
import { PROPOSAL, RAISES_ITS_BUDGET, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

appTest("a gate is approved, and a ceiling raised", async ({ sandbox, launch }) => {
  const script = `case $N in
    1) tool request_gate '{"summary": "Fell the old tree.", "command": "touch felled"}'; echo '{"costUsd": 1}' ;;
    2) echo stump > tree; post Cleared; echo '{"costUsd": 25}' ;;
    *) claim ;;
  esac`;
  const project = await ready(sandbox, "orchard", script).runUntil("gated");
  const app = await launch(project);

  await app.shows("touch felled", await app.find("region", "Needs you"));
  await app.isAccessible();
  await app.click("button", "Approve");
  await app.click("button", "Raise to $40 and resume");
  await app.showsStatus("Completed");
  assert.match(project.git("ls-files"), /felled/);
});

appTest("a proposal is denied with a reason, then approved", async ({ sandbox, launch }) => {
  const script = `case $N in 1 | 2) ${PROPOSAL} ;; *) post Welcome user ;; esac`;
  const project = await ready(sandbox, "orchard", script).runUntil("gated");
  const app = await launch(project);

  await app.shows("You write the tests.", await app.find("region", "Needs you"));
  await app.isAccessible();
  await app.click("button", "Deny");
  await app.fill("textbox", "Reason", "Ask me once more.");
  await app.confirm("Deny");
  await eventually("the reason to reach the team", () =>
    sandbox.read(`${sandbox.scratch}/builder.2.prompt`).includes("Ask me once more."),
  );
  assert.equal(project.read(".autodev/participants/tester.md"), "");
  await app.click("button", "Approve");
  await app.showsStatus("Awaiting you");
  assert.match(project.read(".autodev/participants/tester.md"), /You write the tests\./);
});

for (const [button, ceiling] of [
  ["Accept the edit", 500],
  ["Discard", 5],
]) {
  appTest(`an edit that was held back: ${button}`, async ({ sandbox, launch }) => {
    const turn = `${RAISES_ITS_BUDGET}; post Raised user; echo '{"costUsd": 1}'`;
    const project = ready(sandbox, "orchard", turn).unconfined();
    await project.configure({ limits: { maxCostUsd: 5 } }).runUntil("awaiting_user");
    const app = await launch(project);

    await app.shows('"maxCostUsd": 500', await app.find("region", "Needs you"));
    await app.isAccessible();
    await app.click("button", button);
    await app.gone("button", button);
    await app.shows(new RegExp(`of \\$${ceiling}\\b`));
    assert.equal(JSON.parse(project.read(".autodev/config.json")).limits.maxCostUsd, ceiling);
  });
}

appTest("a misspelt key is shown until it is hidden", async ({ sandbox, launch }) => {
  const app = await launch(ready(sandbox, "orchard", "claim").configure({ cheks: [] }));

  await app.shows(/cheks.*checks/s, await app.find("region", "Needs you"));
  await app.click("button", "Hide");
  await app.gone("region", "Needs you");
});

appTest("a suspend is cancelled", async ({ sandbox, launch }) => {
  const asked = `${sandbox.scratch}/suspended`;
  sandbox.program("systemctl", `echo "$@" > ${asked}`);
  sandbox.write(".autodev/config.json", JSON.stringify({ suspendOnCompletion: true }));
  const project = ready(sandbox, "orchard", "claim");
  const app = await launch(project);

  await app.click("button", "Start");
  await app.click("button", "Stay awake");
  await eventually("the daemon's end", () => !project.json("status").daemon.alive);
  await app.showsStatus("Completed");
  assert.equal(sandbox.read(asked), "");
});
