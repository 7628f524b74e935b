// The project's window as the page of its tasks: what it shows, and what its controls do.

import assert from "node:assert/strict";
import { Key } from "selenium-webdriver";
import { addList, counts, shop } from "./support/backlog.js";
import { newcomer, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

const menu = async (app, task, item) => {
  await app.click("button", `More for ${task}`);
  await app.click("menuitem", item);
};

appTest("a project with tasks shows them, and no empty run", async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  addList(project, ["Export", "Search", "Move payments"]);
  project.autodev("task", "start");
  await counts(project, { completed: 2, needsYou: 1 });
  project.autodev("task", "pause");
  const app = await launch(project);
  await app.shows("2 tasks are ready to land");
  await app.gone("tab", "Report");

  await app.click("tab", "Thread");
  await app.fill("textbox", "Message", `Use the sandbox key.${Key.ENTER}`);
  await app.shows("Sent to 1 task");
  assert.equal(project.json("status").hasGoal, false);
  await counts(project, { completed: 2, queued: 1 });

  await app.click("tab", "Tasks");
  await menu(app, "Export", /^Start over/);
  await app.click("button", "Cancel");
  await menu(app, "Export", "Drop");
  await app.shows("Dropped “Export”");
  await app.click("button", /^Dropped Export/);
  await app.showsStatus("Dropped");
  await app.gone("button", "Run the checks now");
  await app.click("tab", "Checkpoints");
  await app.shows("checkpoints");
  await app.gone("button", "Restore");
  await app.evaluate(() => void setTimeout(() => location.reload()));
  await app.find("tabpanel", "Checkpoints");
  await app.click("button", "Bring it back");
  await app.showsStatus("Completed");
  await app.isAccessible();
  await app.click("button", "Search", await app.find("region", "Other tasks"));
  await app.find("heading", "Search");
});

appTest("a task at its own ceiling is raised from its row", async ({ sandbox, launch }) => {
  const script = `if [ $N = 1 ]; then post More; else echo 1 > a.txt; claim; fi`;
  const project = sandbox.project().agent("builder", script);
  project.configure({ limits: { maxTurns: 1 } }).trust();
  addList(project, ["Export"]);
  project.autodev("task", "start");
  await counts(project, { needsYou: 1 });
  const app = await launch(project);
  await app.click("button", /^Raise to .* and resume$/);
  await counts(project, { completed: 1 });
});

appTest("the first-run page knows the tasks, and reads units", async ({ sandbox, launch }) => {
  const project = newcomer(sandbox, 'echo work > "$AUTODEV_TASK.txt"; claim');
  addList(project, ["Export", "Search"]);
  const app = await launch(project);
  await app.click("button", "Set up this project");
  await app.shows("2 tasks are waiting already");
  await app.fill("textbox", "Runtime in minutes", "$30");
  await app.shows("Runtime in minutes must be a number");
  await app.fill("textbox", "Runtime in minutes", "90 min");
  await app.fill("textbox", "Spend in dollars", "0");
  await app.shows("nothing could start");
  await app.fill("textbox", "Spend in dollars", "5 USD");
  await app.click("button", "Start");
  await app.shows("2 tasks are ready to land.");
  const { maxCostUsd, maxRuntimeMinutes } = project.json("config", "get").limits;
  assert.deepEqual([maxCostUsd, maxRuntimeMinutes], [5, 90]);
});

appTest("quick clicks and a change of mind lose nothing", async ({ sandbox, launch }) => {
  const project = shop(sandbox).configure({ sandbox: { network: ["example.com"] } });
  const app = await launch(project);
  await app.fill("textbox", "Message", `Delete it all${Key.ENTER}`);
  await app.click("button", "Take back");
  await app.holds("Message", "Delete it all");
  assert.equal(project.json("status").hasGoal, false);

  const network = () => JSON.stringify(project.json("config", "get").sandbox.network);
  await app.click("tab", "Settings");
  await app.choose("Network", "Open");
  await app.gone("textbox", "Domains");
  await app.choose("Network", "Listed");
  await eventually("the domains", () => network() === '["example.com"]');

  await app.click("tab", "Notifications");
  await app.find("checkbox", "A gate opens");
  await app.evaluate(async () => {
    for (const box of document.querySelectorAll("input[type=checkbox]:not([aria-hidden])")) {
      await new Promise((next) => setTimeout(next, 0, box.click()));
    }
  });
  await eventually(
    "no occasion",
    () => project.json("config", "get", "--machine").notify.on.length === 0,
  );
});

appTest(
  "a drop at work is undone, and a landing is told after a detour",
  async ({ sandbox, launch }) => {
    const builder = `await go; echo $N > $AUTODEV_TASK.txt; tool notice '{"text": "Euros?"}'; claim`;
    const project = ready(sandbox, "shop", builder);
    project.configure({
      checks: ['[ ! -e moved ] || until [ -e "$SCRATCH/land" ]; do sleep 0.1; done'],
    });
    addList(project, ["Prices"]);
    project.autodev("task", "start");
    await eventually("its turn", () => sandbox.read(`${sandbox.scratch}/builder.count`));
    const app = await launch(project);
    await menu(app, "Prices", "Drop");
    await app.click("button", "Undo");
    await counts(project, { queued: 1 });
    sandbox.release("go");
    await app.click("button", "Start");
    await counts(project, { completed: 1 });

    project.autodev("task", "stop");
    project.write("moved", "").commit("Move");
    await menu(app, "Prices", "Land it");
    await app.click("button", /Prices/, await app.find("listitem", "Prices"));
    await app.find("tab", "Changes");
    sandbox.release("land");
    await app.showsStatus("Landed");
    await app.click("tab", /^Notices/);
    await app.shows("Its task is closed");
    await app.gone("textbox", "Answer");
    await app.click("button", "All tasks");
    await app.shows("Landed 1 task in main");
  },
);
