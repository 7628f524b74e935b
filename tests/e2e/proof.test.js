// What was proved, and landing just that.

import assert from "node:assert/strict";
import fs from "node:fs";
import { ALTERS_A_TEST, doubtfulNight, newcomer, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

appTest("doubts come first, and each step has its log", async ({ sandbox, launch }) => {
  const app = await launch(await doubtfulNight(sandbox));
  const outcome = await app.find("region", "Outcome");
  await app.shows(/Checked and audited; \d doubt.*Look at this first/s, outcome);
  await app.shows(ALTERS_A_TEST, outcome);
  await app.find("img", "Failed", await app.find("listitem", "Original tests"));
  await app.isAccessible();
  await app.namesNoCommand();

  await app.click("button", "Open the log of Original tests");
  await app.shows("not ok: no pear", await app.find("dialog"));
  await app.confirm("Close");
  await app.click("button", "Land");
  await app.find("list", "Doubts", await app.find("dialog"));
});

appTest(
  "a merge that fails the checks is synced, or landed anyway",
  async ({ sandbox, launch }) => {
    const project = ready(sandbox, "orchard", "[ $N = 1 ] && touch pear || rm -f blight; claim");
    await project
      .configure({ checks: ["test ! -f pear -o ! -f blight -a ! -f frost"] })
      .runUntil("completed");
    const branch = project.git("branch", "--show-current");
    const onMain = (file) => {
      project.git("switch", "-q", "main");
      project.write(file, "").commit(`Add ${file}`);
      project.git("switch", "-q", branch);
    };
    const tryToLand = async () => {
      await app.click("button", "Land");
      await app.click("button", "Land", await app.find("dialog"));
      await app.shows("the checks fail on the merged files", await app.find("dialog"));
    };
    onMain("blight");
    const app = await launch(project);

    await tryToLand();
    await app.namesNoCommand();
    await app.confirm("Sync");
    await app.shows("The result is proved again");
    await app.shows("2 turns");
    await app.showsStatus("Completed");

    onMain("frost");
    await tryToLand();
    assert.doesNotMatch(project.git("ls-tree", "main"), /pear/);
    await app.confirm("Land anyway");
    await app.shows("Landed in main");
    assert.match(project.git("ls-tree", "main"), /pear/);
  },
);

appTest("a folder gets its first commit, and its team a rehearsal", async ({ sandbox, launch }) => {
  const project = newcomer(sandbox, "post Read user");
  fs.rmSync(`${project.path}/.git`, { recursive: true });
  const app = await launch(project);
  await app.find("checkbox", /^Commit the existing files/);
  await app.fill("textbox", "Goal", "Plant a pear tree.");
  await app.click("button", "Rehearse");
  await app.find("region", "Rehearsal of builder");
  await app.holds("Goal", "Plant a pear tree.");
  assert.equal(project.git("ls-tree", "--name-only", "main"), "README.md");
  await app.click("tab", "Team");
  await app.shows("builder", await app.find("region", "Who pays"));
});

appTest(
  "the first-run page does not start a CLI that is logged out",
  async ({ sandbox, launch }) => {
    sandbox.program(
      "claude",
      '[ "$1" = --version ] && echo 99.0.0 || test -f "$SCRATCH/logged-in"',
    );
    const app = await launch(sandbox.project().trust());
    const canStart = async () => (await app.find("button", "Start")).isEnabled();
    await app.fill("textbox", "Goal", "Plant a pear tree.");
    await app.shows("is logged out");
    assert.equal(await canStart(), false);
    sandbox.release("logged-in");
    await app.click("button", "Check again");
    await eventually("Start to be enabled", canStart);
  },
);
