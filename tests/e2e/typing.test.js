// What the user has typed is never lost, and a slip of the hand does no harm.

import assert from "node:assert/strict";
import { completedNight, GATE, newcomer, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

appTest(
  "a setting is saved when a shortcut leaves its tab",
  async ({ sandbox, desktop, launch }) => {
    const project = ready(sandbox, "orchard", "claim");
    const app = await launch(project);
    await app.click("tab", "Settings");
    await app.fill("textbox", "Spend in dollars", "7");
    await app.shows("Not saved yet");
    await desktop.press(app.title, "ctrl+1");
    await app.shows("of $7");
    assert.equal(project.json("config", "get", "limits.maxCostUsd"), 7);
  },
);

appTest("a setting is saved when its window closes", async ({ sandbox, desktop, launch }) => {
  const project = ready(sandbox, "orchard", "claim");
  const app = await launch(project);
  await app.click("tab", "Settings");
  await app.fill("textbox", "Spend in dollars", "seven");
  await app.shows("Not saved yet");
  await desktop.askToClose(app.title);
  await app.shows("seven", await app.find("alert"));
  await app.fill("textbox", "Spend in dollars", "7");
  await desktop.close(app.title);
  assert.equal(project.json("config", "get", "limits.maxCostUsd"), 7);
});

appTest("drafts outlast their tab and their page", async ({ sandbox, launch }) => {
  const app = await launch(await completedNight(sandbox));
  const drafts = [
    ["Thread", "Message", "Half a thought"],
    ["Notices", "Answer", "Half an answer"],
    ["Goal", "Goal", "Half a goal"],
  ];
  for (const [tab, field, text] of drafts) {
    await app.click("tab", tab);
    await app.fill("textbox", field, text);
  }
  await app.shows("Unsaved");
  await app.evaluate(() => Object.assign(window, { old: true }) && undefined);
  await app.driver.navigate().refresh();
  await eventually("a new page", () => app.evaluate(() => !window.old));
  for (const [tab, field, text] of drafts) {
    await app.click("tab", tab);
    await app.holds(field, text);
  }
});

appTest("a comment follows its line, and outlives it", async ({ sandbox, launch }) => {
  const project = ready(
    sandbox,
    "orchard",
    `case $N in 1) echo pear ;; 2) printf 'fig\\npear\\n' ;; *) echo fig ;; esac > trees; post Done user`,
  );
  const app = await launch(await project.runUntil("awaiting_user"));
  await app.click("tab", "Changes");
  await app.click("button", "Comment on line 1");
  await app.fill("textbox", "Comment", "Which kind?");

  project.autodev("send", "More.");
  await app.find("button", "Comment on line 2");
  await app.holds("Comment", "Which kind?");
  await app.click("button", "Add comment");
  await app.shows(/fig.*pear.*Which kind\?/s, await app.find("region", "trees"));

  project.autodev("send", "Fewer.");
  await app.shows(/not shown.*Which kind\?/s, await app.find("region", "trees"));
});

appTest(
  "Start takes the goal from the composer, and names work in the way",
  async ({ sandbox, launch }) => {
    const project = sandbox.project("orchard").agent("builder", "post Read user").trust();
    project.write("mine.txt", "Mine.");
    const app = await launch(project);
    await app.fill("textbox", "Message", "Plant pears.");
    await app.click("button", "Start");
    await app.showsStatus("Awaiting you");
    await app.shows("uncommitted work in mine.txt");
    assert.match(project.read(".autodev/goal.md"), /Plant pears\./);
  },
);

appTest("an undo that would take later work away is previewed", async ({ sandbox, launch }) => {
  const project = ready(sandbox, "orchard", "touch tree-$N; post Planted user");
  await project.runUntil("awaiting_user");
  project.autodev("restore", "Start of the run", "--yes");
  project.autodev("send", "Again.");
  const app = await launch(project);
  await app.click("tab", "Checkpoints");
  await app.shows("5 checkpoints");
  await app.click("button", "Undo");
  await app.shows(/Written.*tree-1.*Deleted.*tree-2/s, await app.find("dialog", /^Go back/));
});

appTest(
  "the first-run page holds until it is started, and is what starts",
  async ({ sandbox, desktop, launch }) => {
    const project = newcomer(sandbox, "post Read user");
    const app = await launch(project);
    await app.fill("textbox", "Goal", "Plant __init__.py and src/*.js, test/*.js");
    await app.fill("textbox", "Checks", "test -f tree");
    await app.fill("textbox", "Spend in dollars", "$5");
    await app.fill("textbox", "Runtime in minutes", "-1");
    await app.shows("Runtime in minutes must be a number");
    await app.click("tab", "Team");
    await app.click("button", "Use it here");
    await app.confirm("Replace the team");
    await app.click("tab", "Thread");
    await app.holds("Spend in dollars", "$5");
    project.autodev("config", "set", "limits.maxRuntimeMinutes", "90");
    await app.holds("Runtime in minutes", "90");

    await desktop.press(app.title, "ctrl+k");
    await app.click("option", /^Start with a stop time/);
    await app.confirm("Start");
    await app.shows("Plant __init__.py and src/*.js, test/*.js");
    const { checks, limits } = project.json("config", "get");
    assert.deepEqual(
      [checks, limits.maxCostUsd, limits.maxRuntimeMinutes],
      [["test -f tree"], 5, 90],
    );
    assert.match(project.json("status").until, /T07:00/);
  },
);

appTest(
  "a stop time waits for the start, which takes the unsaved goal",
  async ({ sandbox, launch }) => {
    const project = newcomer(sandbox, "post Read; await never");
    const app = await launch(project);
    await app.choose("Stop time", "6:30");
    await app.click("button", "Set up without starting");
    await app.find("textbox", "Message");
    await app.shows(/stops at 0?6:30/);
    assert.equal(project.json("workspaces").length, 1);
    await app.click("tab", "Goal");
    await app.fill("textbox", "Goal", "Plant figs.");
    await app.click("button", "Start");
    await app.showsStatus("Running");
    assert.match(project.json("status").until, /T06:30/);
    assert.match(project.read(".autodev/goal.md"), /Plant figs/);

    await app.click("button", "Stop");
    await app.showsStatus("Stopped");
    await app.shows(/stops at .*6:30/);
    await app.click("button", "Set a stop time");
    await app.choose("Stop time", "None");
    await app.confirm("Resume");
    assert.equal(project.json("status").until, null);
  },
);

appTest(
  "Escape keeps what a dialog holds, and Discard can be undone",
  async ({ sandbox, desktop, launch }) => {
    const project = await ready(sandbox, "orchard", `echo pear > trees; ${GATE}`).runUntil("gated");
    const app = await launch(project);
    for (const [tab, opener, field] of [
      ["Thread", "Deny", "Reason"],
      ["Team", "Add a participant", "Role"],
      ["Settings", "Add a provider", "Command"],
    ]) {
      await app.click("tab", tab);
      await app.click("button", opener);
      await app.fill("textbox", field, "Half of it");
      await desktop.press(app.title, "Escape");
      await app.gone("dialog");
      await app.click("button", opener);
      await app.holds(field, "Half of it");
      await app.confirm("Discard");
    }
    await app.click("button", "Undo");
    await app.click("button", "Add a provider");
    await app.holds("Command", "Half of it");
    await app.fill("textbox", "Id", "builder ");
    await app.shows("There is a provider builder already");
    await app.fill("textbox", "Id", "gpt-4.1");
    await app.shows("Try gpt-4-1");
    await app.confirm("Discard");

    await app.click("tab", "Changes");
    await app.click("button", "Comment on line 1");
    await app.fill("textbox", "Comment", "Which kind?");
    await app.click("button", "Add comment");
    await app.click("button", "Discard");
    await app.gone("region", "Review");
    await app.click("button", "Undo");
    await app.shows("Which kind?");

    await app.click("tab", "Goal");
    await app.click("button", "New run");
    await app.shows("1 unsent review comment", await app.find("dialog"));
    await app.confirm("New run");
    project.autodev("send", "Again.");
    await eventually("the new run", () => project.runUntil("gated"));
    await app.click("tab", "Changes");
    await app.find("combobox", "Changes to show");
    await app.gone("region", "Review");
  },
);
