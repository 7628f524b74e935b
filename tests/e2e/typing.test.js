// What the user has typed is never lost, and a slip of the hand does no harm.

import assert from "node:assert/strict";
import { completedNight, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

const holds = (app, name, text) =>
  eventually(
    `"${text}" in ${name}`,
    async () => (await (await app.find("textbox", name)).getAttribute("value")) === text,
  );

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
  await app.driver.navigate().refresh();
  await app.find("region", "Outcome");
  for (const [tab, field, text] of drafts) {
    await app.click("tab", tab);
    await holds(app, field, text);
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
  await holds(app, "Comment", "Which kind?");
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
