// One click acts once, and the screen says only what is so.

import assert from "node:assert/strict";
import fs from "node:fs";
import { GATE, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

const ASKS = `for what in fruit fence shed; do
  tool notice "{\\"text\\": \\"Which $what?\\", \\"options\\": [\\"This\\", \\"That\\"]}"
done`;

appTest(
  "a double click settles one notice, and that can be taken back",
  async ({ sandbox, launch }) => {
    const project = ready(sandbox, "orchard", `[ $N = 1 ] && ${ASKS}; post "Turn $N" user`);
    const app = await launch(await project.runUntil("awaiting_user"));
    const are = (wanted) =>
      eventually(
        `the notices to be ${wanted}`,
        () => `${project.json("notices").map(({ answer, status }) => answer ?? status)}` === wanted,
      );
    project.autodev("stop");
    await app.showsStatus("Stopped");
    await app.click("tab", "Notices");

    await app.doubleClick("button", "This");
    await app.shows("Your answer is queued");
    await app.doubleClick("button", "Dismiss");
    await app.shows("Notice dismissed");
    await are("This,dismissed,open");
    await app.click("button", "Undo");
    await are("This,open,open");

    await app.click("button", "Change the answer");
    const answered = (await app.all("article")).at(-1);
    await app.click("checkbox", "Resume the run too", answered);
    await app.click("button", "That", answered);
    await are("That,open,open");
    // The question with which the team handed over is still open.
    await app.click("button", "Resume the run");
    await eventually("the team to be told", () =>
      /replaces my earlier answer:[\s>]+That/.test(
        sandbox.read(`${sandbox.scratch}/builder.2.prompt`),
      ),
    );
  },
);

appTest(
  "a long gate fits the smallest window, and is approved with no daemon",
  async ({ sandbox, launch }) => {
    const summary = `**Why:** ${"The old table has to go. ".repeat(60)}`;
    const gate = JSON.stringify({ summary, command: "touch migrated" });
    const script = `[ $N = 1 ] && tool request_gate '${gate}' || { post Digging; await never; }`;
    const project = await ready(sandbox, "orchard", script).runUntil("gated");
    process.kill(project.json("status").daemon.pid, "SIGKILL");
    const app = await launch(project);
    await app.resize(680, 440);

    for (const [role, name] of [
      ["button", "Approve"],
      ["region", "The exact command"],
    ]) {
      const element = await app.find(role, name);
      const onTop = (element, [x, y]) => element.contains(document.elementFromPoint(x, y));
      assert.ok(await app.evaluate(onTop, element, await app.centreOf(element)), name);
    }
    assert.doesNotMatch(await app.text(await app.find("region", "Needs you")), /\*\*/);
    await app.find("checkbox", "Resume the run too");
    await app.doubleClick("button", "Approve");
    await app.shows("Digging");
    assert.ok(fs.existsSync(`${project.path}/migrated`));
    assert.deepEqual(await app.all("alert"), []);

    await app.doubleClick("button", "Stop");
    await app.showsStatus("Stopped");
    assert.deepEqual(await app.all("dialog"), []);
  },
);

appTest("an answer that waits for the daemon says so", async ({ sandbox, launch }) => {
  const project = await ready(sandbox, "orchard", `[ $N = 1 ] && ${GATE} || claim`).runUntil(
    "gated",
  );
  process.kill(project.json("status").daemon.pid, "SIGKILL");
  const app = await launch(project);
  await app.click("checkbox", "Resume the run too");
  await app.click("button", "Deny");
  await app.confirm("Deny");
  await app.shows("Your answer takes effect when the run goes on");
  assert.doesNotMatch(await app.text(), /Your turn/);
  await app.click("button", "Resume the run");
  await app.showsStatus("Completed");
});

appTest(
  "a stop at a ceiling keeps the way on, and offers no Resume",
  async ({ sandbox, launch }) => {
    const script = `[ $N = 1 ] && { seq 40 > old; post Spent; echo '{"costUsd": 25}'; } || { mv old new; chmod +x README.md; claim; }`;
    const app = await launch(await ready(sandbox, "orchard", script).runUntil("paused"));
    await app.click("tab", "Thread");
    await app.click("button", "Stop");
    await app.showsStatus("Stopped");
    assert.deepEqual(await app.all("button", /^Resume/), []);
    await app.namesNoCommand();
    await app.click("button", "Raise to $40 and resume");
    await app.showsStatus("Completed");

    await app.click("tab", "Changes");
    await app.shows("It is now executable");
    await app.evaluate(() => {
      const turns = document.querySelector("select");
      turns.selectedIndex = turns.length - 1;
      turns.dispatchEvent(new Event("change", { bubbles: true }));
    });
    await app.shows("Renamed from old", await app.find("region", "new"));
    assert.deepEqual(await app.all("region", "old"), []);
  },
);

appTest(
  "a run that loses its trust, or its place in the list, can be stopped",
  async ({ sandbox, launch }) => {
    const [orchard, quarry] = ["orchard", "quarry"].map((name) =>
      ready(sandbox, name, "post Digging; await never"),
    );
    await quarry.runUntil("running");
    const app = await launch(await orchard.runUntil("running"));
    await app.shows("Digging");
    await app.click("tab", "Settings");
    await app.click("tab", "Trusted folders");
    await app.click("button", `Revoke ${orchard.path}`);
    await app.shows("is still going on", await app.find("region", "Needs you"));
    await app.click("button", "Stop it now");
    await app.showsStatus("Stopped");

    await app.click("button", "Workspaces");
    await app.switchTo();
    await app.click("button", "More for quarry");
    await app.click("menuitem", "Remove from this list");
    await app.confirm("Stop and remove");
    assert.equal(quarry.json("status").status, "stopped");
    sandbox.adopt(`${sandbox.home}/.autodev/demos/sample`);
    await app.doubleClick("button", "Run the sample");
    await app.find("button", /^sample.*3 tasks are ready to land/);
    assert.deepEqual(fs.readdirSync(`${sandbox.home}/.autodev/demos`), ["sample"]);
  },
);

appTest("a failed turn says why, while it waits and in the report", async ({ sandbox, launch }) => {
  const project = ready(sandbox, "orchard", "touch half; echo 'The spade broke' >&2; exit 3");
  const app = await launch(
    await project.configure({ retry: { baseSeconds: 600 } }).runUntil("running"),
  );
  await app.shows(/Trying again.*The spade broke/s);
  await app.click("tab", "Report");
  await app.find("button", /Failed.*The spade broke/);
});
