// Each tab's main action, on the morning after a run.

import assert from "node:assert/strict";
import { Key } from "selenium-webdriver";
import { completedNight } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";
import { VIEWS, visit } from "./support/views.js";

function morning(name, tab, play) {
  appTest(`${tab}: ${name}`, async (scene) => {
    const project = await completedNight(scene.sandbox);
    const app = await scene.launch(project);
    await app.click("tab", tab);
    await play({ ...scene, project, app });
  });
}

for (const theme of ["light", "dark"]) {
  appTest(`axe finds no serious fault in any ${theme} view`, async ({ sandbox, launch }) => {
    const app = await launch(await completedNight(sandbox), { theme });
    await app.find("region", "Outcome");
    for (const view of VIEWS) {
      await visit(app, view);
      await app.isAccessible();
      if (view.tabs[0] !== "Feed" && view.tabs[1] !== "App") await app.namesNoCommand();
    }
  });
}

morning("the list shows when the keyboard reaches it", "Feed", async ({ app }) => {
  const list = await app.find("log", "Events");
  await eventually("the focus to reach the list", async () => {
    await app.driver.actions().sendKeys(Key.TAB).perform();
    return app.evaluate((list) => document.activeElement === list, list);
  });
  assert.equal(await list.getCssValue("outline-style"), "solid");
});

morning("shows the evidence, and lands the work", "Report", async ({ project, app }) => {
  for (const text of [
    "Checked and audited",
    "sh tests/check",
    "RFC 4180",
    "cancelled orders",
    "$4.53",
  ]) {
    await app.shows(text);
  }
  await app.click("button", "Land");
  await app.confirm("Land");
  await app.shows("Landed in main");
  assert.match(project.git("show", "main:src/csv.js"), /needsQuotes/);
});

morning(
  "puts tests first, and sends comments as one message",
  "Changes",
  async ({ project, app }) => {
    await app.shows(/tests\/csv.test.js.*src\/csv.js/s, await app.find("group", "Diff"));
    for (const [file, comment] of [
      ["tests/csv.test.js", "Test a quote too."],
      ["src/csv.js", "And carriage returns?"],
    ]) {
      await app.click("button", "Comment on line 1", await app.find("region", file));
      await app.fill("textbox", "Comment", comment);
      await app.click("button", "Add comment");
    }
    await app.click("button", "Send to the team");
    const sent = () => project.json("status").queued[0];
    assert.match(
      (await eventually("the message", sent)).text,
      /Test a quote too\..*And carriage returns\?|And carriage returns\?.*Test a quote too\./s,
    );
  },
);

morning("previews a restore, makes it and undoes it", "Checkpoints", async ({ project, app }) => {
  const finished = project.read("src/csv.js");
  await app.click("button", /^Add toCsv/);
  await app.click("button", "Restore");
  const dialog = await app.find("dialog", /^Restore/);
  await app.shows(/Written.*src\/csv.js.*Deleted.*tests\/csv.test.js.*Kept/s, dialog);
  await app.isAccessible();
  assert.equal(project.read("src/csv.js"), finished);

  await app.confirm("Restore");
  assert.match(project.read("src/csv.js"), /^export function toCsv/);
  assert.equal(project.read("tests/csv.test.js"), "");
  await app.doubleClick("button", "Undo");
  await app.find("button", "Redo");
  assert.equal(project.read("src/csv.js"), finished);
  assert.match(project.read("tests/csv.test.js"), /Fig, dried/);
  await app.click("button", "Redo");
  await app.shows("You redid the restore");

  project.write("src/csv.js", "By hand.\n");
  await app.click("button", "Undo");
  await app.shows(/edits made since.*src\/csv.js/s, await app.find("dialog", /^Go back/));
  await app.confirm("Cancel");

  await app.click("button", "Restore");
  await app.shows(/Written/, await app.find("dialog"));
  project.write("late.txt", "Made after the preview.\n");
  await app.click("button", "Restore", await app.find("dialog"));
  await app.shows(/late\.txt.*changed after the preview/s, await app.find("dialog"));
  assert.notEqual(project.read("late.txt"), "");
});

morning("filters and searches the events", "Feed", async ({ app }) => {
  await app.find("button", /loop\.completed/);
  await app.choose("Type", "check");
  await app.gone("button", /loop\.completed/);
  await app.find("button", /sh tests\/check/);
  await app.fill("searchbox", "Search events", "tests/check failed");
  await app.gone("button", /check\.passed/);
  await app.click("button", /check\.failed/);
  await app.shows("commas are not quoted", await app.find("region", "Output"));
  await app.fill("searchbox", "Search events", "no such words");
  await app.click("button", "Clear filters");
  await app.find("button", /loop\.completed/);
});

morning("holds a notice, then answers it with an option", "Notices", async ({ project, app }) => {
  await app.click("button", "Hold");
  await app.shows("On hold");
  await app.click("button", "Include them");
  await app.shows("Answered");
  assert.equal(project.json("notices")[0].status, "answered");
});

morning(
  "saves the goal, never over a newer one, and puts the run away",
  "Goal",
  async ({ project, app }) => {
    await app.fill("textbox", "Goal", "Export JSON too.");
    project.goal("Written in an editor.");
    await app.shows("Written in an editor.", await app.find("alert"));
    assert.equal(await (await app.find("button", "Save goal")).isEnabled(), false);
    await app.click("button", "Replace it with mine");
    await eventually("the goal", () =>
      project.read(".autodev/goal.md").startsWith("Export JSON too."),
    );
    // It would cover the next button.
    await app.click("button", "Close message");

    await app.click("button", "New run");
    await app.confirm("New run");
    await app.showsStatus("Idle");
    await app.click("button", /^\d{4}-\d\d-\d\d/);
    await app.shows("RFC 4180", await app.find("dialog"));
    await app.click("tab", "Notices", await app.find("dialog"));
    await app.shows("cancelled orders", await app.find("dialog"));
  },
);

morning("adds a participant", "Team", async ({ project, app }) => {
  await app.click("button", "Add a participant");
  await app.fill("textbox", "Id", "writer");
  await app.fill("textbox", "Role", "You keep the manual true.");
  await app.isAccessible();
  await app.confirm("Save");
  await app.find("button", "Edit writer");
  assert.match(project.read(".autodev/participants/writer.md"), /You keep the manual true\./);
});

morning("opens the agents' browser for a login", "Team", async ({ sandbox, app }) => {
  const asked = `${sandbox.scratch}/browser`;
  sandbox.program("google-chrome", `echo "$@" > ${asked}`);
  await app.fill("textbox", "Site to log in to", "shop.example");
  await app.click("button", "Open and log in");
  await app.shows("is no web address");
  await app.fill("textbox", "Site to log in to", `https://shop.example/login${Key.ENTER}`);
  await app.shows("The browser is open");
  assert.match(sandbox.read(asked), /browser-profile .*https:\/\/shop.example\/login/);
});

morning("starts the phone server, and stops it", "Settings", async ({ sandbox, app }) => {
  const descriptor = () => JSON.parse(sandbox.read(".autodev/serve.json"));
  await app.click("tab", "Phone");
  await app.click("button", "Start the phone server");
  await app.find("img", "Pairing code");
  await app.isAccessible();
  const { url, token } = descriptor();
  const status = async () =>
    (await fetch(`${url}/api/workspaces`, { headers: { Authorization: `Bearer ${token}` } }))
      .status;
  assert.equal(await status(), 200);

  await app.click("button", "New token");
  await app.confirm("Replace the token");
  assert.equal(await status(), 401);
  await app.click("button", "Stop the server");
  await app.find("button", "Start the phone server");
  assert.equal(sandbox.read(".autodev/serve.json"), "");
});

morning(
  "changes a key, tries notifications and starts at login",
  "Settings",
  async ({ sandbox, desktop, project, app }) => {
    await app.fill("textbox", "Spend in dollars", `-1${Key.ENTER}`);
    await app.find("alert");
    await app.namesNoCommand();
    await app.fill("textbox", "Spend in dollars", `$60${Key.ENTER}`);
    await app.shows("of $60");
    assert.equal(project.json("config", "get", "limits.maxCostUsd"), 60);

    const before = desktop.notificationCount();
    await app.click("tab", "Notifications");
    await app.click("button", "Send a test");
    await eventually("the notification", () => desktop.notificationCount() === before + 1);

    await app.click("switch", "Desktop");
    await eventually("no channel", () =>
      /"desktop": false/.test(sandbox.read(".autodev/config.json")),
    );
    await app.click("button", "Send a test");
    await app.shows("Nothing was sent");

    await app.click("tab", "App");
    await app.shows("found the autodev program");
    const entry = () => sandbox.read(".config/autostart/AutoDev.desktop");
    await app.click("switch", "Start at login");
    await eventually("the login entry", () => /Exec=.*autodev-desktop --background/.test(entry()));
    await eventually(
      "the switch",
      async () => (await (await app.find("switch")).getDomAttribute("aria-checked")) === "true",
    );
    await app.click("switch", "Start at login");
    await eventually("no login entry", () => entry() === "");
  },
);

morning("the command palette leads anywhere by keyboard", "Thread", async ({ desktop, app }) => {
  await desktop.press(app.title, "ctrl+k");
  await app.fill("combobox", "Search commands", "Feed");
  await app.gone("option", /^Report/);
  await desktop.press(app.title, "Return");
  await eventually("the focus to return", () =>
    app.evaluate(() => document.activeElement.textContent === "Thread"),
  );
  await app.find("tabpanel", "Feed");
});
