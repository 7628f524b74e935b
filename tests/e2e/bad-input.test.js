// The window stays usable, and says what is wrong.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { DESKTOP } from "./support/app.js";
import { completedNight, line, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

appTest("a folder that moves while it is open", async ({ sandbox, launch }) => {
  const project = await completedNight(sandbox);
  const app = await launch(project);
  await app.showsStatus("Completed");

  fs.renameSync(project.path, `${project.path}-moved`);
  await app.shows("This project cannot be opened");
  await app.shows(`There is no folder at ${project.path}`);
  assert.match(sandbox.read(".autodev/app.log"), /status tick: There is no folder/);
  await app.click("button", "Workspaces");
  await app.switchTo();
  await app.find("button", /^storefront.*Folder missing/);

  fs.renameSync(`${project.path}-moved`, project.path);
  await app.switchTo(project);
  await app.showsStatus("Completed");
});

appTest("damaged files", async ({ sandbox, launch }) => {
  const project = await completedNight(sandbox);
  const state = path.dirname(project.stateFile("state.json"));
  for (const name of ["state.json", "checkpoints.json", "notices.json"]) {
    fs.writeFileSync(path.join(state, name), '{"half');
  }
  fs.appendFileSync(path.join(state, "thread.jsonl"), '\0\0\n{"id": 99, "te');
  project.write(".autodev/config.json", '{\n"checks": [,\n');
  const app = await launch(project);

  const card = await app.find("region", "Needs you");
  await app.shows(/config\.json.*2/, card);
  await app.shows("state.json", card);
  await app.shows("RFC 4180");
  await app.click("tab", "Notices");
  await app.shows("No notices");
  await app.click("tab", "Checkpoints");
  await app.shows("No checkpoints yet");
});

appTest("a log that rotates while it is open", async ({ sandbox, launch }) => {
  const project = await completedNight(sandbox);
  const events = project.stateFile("events.jsonl");
  const event = (message) => line({ level: "info", type: "turn.started", message });
  const app = await launch(project);
  await app.click("tab", "Feed");
  await app.shows("loop.completed");

  fs.appendFileSync(events, event("The last of the old file"));
  fs.renameSync(events, `${events}.1`);
  fs.writeFileSync(events, event("The first of the new file"));
  await app.shows(/loop\.completed.*The last of the old file.*The first of the new file/s);
  assert.equal((await app.all("button", /The last of the old file/)).length, 1);
});

appTest("a post of 1 MiB", async ({ sandbox, launch }) => {
  const text = `${"*a [b](".repeat(149_000)}The very end`;
  sandbox.write(`${sandbox.scratch}/post.json`, JSON.stringify({ text, next: "user" }));
  const project = ready(sandbox, "orchard", 'tool post - < "$SCRATCH/post.json"');
  const app = await launch(await project.runUntil("awaiting_user"));

  await app.click("button", /^Show all/);
  await eventually("its end", () =>
    app.evaluate(() => document.body.textContent.includes("The very end")),
  );
  await app.click("tab", "Goal");
  await app.find("textbox", "Goal");
});

appTest("a binary diff and a huge one", async ({ sandbox, launch }) => {
  const script = `
    head -c 4096 /dev/zero > blob.bin; seq 300000 > numbers.txt
    seq -f '%02000g' 400 > wide.txt; claim`;
  const app = await launch(await ready(sandbox, "orchard", script).runUntil("completed"));
  await app.click("tab", "Changes");

  await app.shows("This is a binary file");
  await app.click("button", /^numbers\.txt/, await app.find("group", "Diff"));
  await app.shows(/\b550\b/);
  await app.click("button", "Show 600 more lines");
  await app.shows(/\b1150\b/);
  await app.click("button", /^numbers\.txt/, await app.find("group", "Diff"));
  await app.shows("This diff is too long to show whole");
  await app.click("tab", "Report");
  await app.find("region", "Outcome");
});

appTest("HTML and script in any text", async ({ sandbox, launch }) => {
  const html = "<img src=x onerror=alert(1)>";
  const text = `${html} ![pixel](https://example.invalid/pixel.png) [link](javascript:alert(1))`;
  const script = `
    echo '${html}' > '${html}.html'
    tool notice '${JSON.stringify({ text, options: [html] })}'
    tool post '${JSON.stringify({ text, task: html })}'
    tool propose_done '${JSON.stringify({ summary: text })}'`;
  const project = sandbox
    .project(html)
    .agent("builder", script, `name: "${html}"`)
    .goal(text)
    .trust();
  const app = await launch(await project.runUntil("completed"));

  for (const tab of ["Thread", "Report", "Changes", "Checkpoints", "Feed", "Notices", "Team"]) {
    await app.click("tab", tab);
    await app.shows(html, await app.find("tabpanel", tab));
    const markup = () =>
      document.querySelectorAll("main img, [onerror], [href^=javascript]").length;
    assert.equal(await app.evaluate(markup), 0, tab);
  }
});

appTest("no autodev program", async ({ sandbox, launch }) => {
  const program = path.join(sandbox.scratch, "autodev-desktop");
  fs.copyFileSync(DESKTOP, program);
  // Without /usr/bin, where an installed AutoDev would be found.
  const app = await launch(undefined, { program, env: { PATH: sandbox.bin } });

  await app.shows(/program is neither at .* nor on PATH/, await app.find("alert"));
  await app.find("button", "Open a folder");
  assert.match(sandbox.read(".autodev/app.log"), /FAILED to load the core/);
});
