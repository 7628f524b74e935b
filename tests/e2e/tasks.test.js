// A night of tasks, in the app and on the phone.

import assert from "node:assert/strict";
import { Key } from "selenium-webdriver";
import { addList, counts, shop } from "./support/backlog.js";
import { newcomer } from "./support/night.js";
import { phoneTest } from "./support/phone.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

/** WebKit's driver types nothing for a line break. */
const lines = (...texts) => texts.join(Key.ENTER);

const hasOrder = (project, ids) =>
  eventually(
    ids,
    () =>
      project
        .json("tasks")
        .map(({ id }) => id)
        .join(" ") === ids,
  );

appTest("a list is pasted, ordered, answered and landed", async ({ sandbox, launch }) => {
  const project = shop(sandbox).configure({ backlog: { integrate: false, lanes: 2 } });
  const app = await launch(project);
  await app.click("tab", "Tasks");
  await app.fill(
    "textbox",
    "New task",
    lines("- Export", "- Move payments", "- Rename A", "- Rename B"),
  );
  await app.click("button", "Add 4 tasks");
  await app.fill("textbox", "New task", `<b>Search</b>${Key.ENTER}`);
  await app.find("listitem", "<b>Search</b>");
  await app.isAccessible();

  await (await app.find("button", /^Reorder Export/)).sendKeys(Key.ARROW_DOWN, Key.ARROW_DOWN);
  await hasOrder(project, "move-payments rename-a export rename-b b-search-b");
  const [grip, top] = [
    await app.find("button", /^Reorder <b>/),
    await app.find("listitem", "Move payments"),
  ];
  await app.driver
    .actions()
    .move({ origin: grip })
    .press()
    .move({ origin: top, y: -10 })
    .release()
    .perform();
  await hasOrder(project, "b-search-b move-payments rename-a export rename-b");

  await app.click("button", /^Queued Export/);
  await app.fill("textbox", "Its own checks", "test -e export.txt");
  await app.choose("Comes after", "Search");
  await app.confirm("Save");
  await app.shows("It waits for “<b>Search</b>”.");
  assert.deepEqual(project.json("task", "show", "export").checks, ["test -e export.txt"]);

  await app.click("button", "Start");
  await app.shows("4 tasks are ready to land and 1 needs you.");
  await app.shows("merchant key", await app.find("region", "Needs you"));
  await app.namesNoCommand();
  await app.isAccessible();

  await app.click("button", "Answer");
  await app.find("heading", "Move payments");
  await app.fill("textbox", "Message", `Use the sandbox key.${Key.ENTER}`);
  await app.showsStatus("Completed");
  await app.click("tab", "Changes");
  await app.shows("payments.txt");
  await app.click("button", "All tasks");

  await app.doubleClick("button", "Land all");
  await app.shows("Landed 4 tasks in main, and left 1.");
  await app.find("button", "Sync", await app.find("listitem", "Rename B"));
  await app.namesNoCommand();
  assert.equal(project.read("README.md"), "rename-a\n");
  await app.click("button", /^Landed Export/);
  await app.shows("Landed in main");
});

appTest("a plan is edited before anything is added", async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  const app = await launch(project);
  await app.click("tab", "Tasks");
  await app.fill("textbox", "New task", "Add sign-up");
  await app.click("button", "Plan it for me");
  await app.shows("Runs the check test -e accounts.txt");
  await app.isAccessible();
  assert.deepEqual(project.json("tasks"), []);
  await app.click("button", "Leave out Send a welcome email");
  await app.click("button", "Edit Store accounts");
  await app.fill("textbox", "Task", "Store users");
  await app.confirm("Done");
  await app.click("button", "Add 3 tasks");
  await hasOrder(project, "accounts sign-up-form prove-the-goal");
  assert.equal(project.json("tasks")[0].title, "Store users");
});

appTest("the first-run page takes a list", async ({ sandbox, launch }) => {
  const project = newcomer(sandbox, 'echo work > "$AUTODEV_TASK.txt"; claim');
  const app = await launch(project);
  await app.click("button", "A list of tasks");
  await app.fill("textbox", "Tasks", lines("Export", "Search", "  by name"));
  await app.click("button", "Start");
  await app.shows("2 tasks are ready to land.");
  assert.equal(project.json("task", "show", "search").text, "Search\nby name");
  assert.equal(project.json("status").status, "idle");
});

phoneTest("the phone adds a task, answers one and reads a diff", async ({ sandbox, phone }) => {
  const project = shop(sandbox);
  addList(project, ["Export", "Move payments"]);
  project.autodev("task", "start");
  await counts(project, { completed: 1, needsYou: 1 });
  await phone.page.goto(project.json("serve", "--detach", "--port", "0").link);
  await phone.tap(/^storefront.*1 task is ready to land/);
  await phone.page.getByRole("textbox", { name: "New task" }).fill("Search");
  await phone.tap("Add");
  await phone.sees("2 tasks are ready to land and 1 needs you.");
  await phone.picture("tasks");

  await phone.tap(/^Needs you Move payments/);
  await phone.page.getByRole("textbox", { name: "Message" }).fill("Use the sandbox key.");
  await phone.tap("Send");
  await counts(project, { completed: 3 });
  await phone.tap("Changes", "tab");
  await phone.sees("payments.txt");
  await phone.picture("task-changes");
  await phone.tap("All tasks");
  await phone.sees("3 tasks are ready to land.");
});

appTest("pasted text is shown as it is read, before it is added", async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  addList(project, ["Export"]);
  project.autodev("task", "drop", "export");
  const app = await launch(project);
  await app.fill("textbox", "New task", "- Export");
  await app.find("button", "Bring it back");
  assert.equal(await (await app.find("button", "Add")).isEnabled(), false);
  await app.click("button", "Bring it back");
  await app.shows("1 task is queued.");

  await app.fill("textbox", "New task", `Search${Key.SHIFT}${Key.ENTER}${Key.NULL}Dark mode`);
  await app.click("button", "Add 2 tasks");
  const list = ["## Rules", "- No new crates", "## Fix login", "- on Safari", "- since May"];
  await app.fill("textbox", "New task", lines(...list, "## Add import", "## ~~Old~~"));
  await app.shows("may be a task or only a heading");
  await app.shows("No new crates", await app.find("region", "How it is read"));
  await app.isAccessible();
  await app.choose("Read as", "A task for each bullet");
  await app.click("button", "Add 3 tasks");
  await hasOrder(project, "export search dark-mode on-safari since-may add-import");
});

appTest("the tasks start with what the first-run page shows", async ({ sandbox, launch }) => {
  const project = newcomer(sandbox, `post More; echo '{"costUsd": 2}'`);
  project.write(".gitignore", ".env\n").write(".env", "KEY=1\n");
  const app = await launch(project);
  await app.fill("textbox", "Goal", "An unsent goal");
  await app.fill("textbox", "Checks", "test -e .env");
  await app.fill("textbox", "Spend in dollars", "3");
  project.autodev("config", "set", "limits.maxTurns", "50");
  await app.click("tab", "Tasks");
  await app.fill("textbox", "New task", `Export${Key.ENTER}`);
  await app.click("button", "Start");
  await counts(project, { needsYou: 1 });
  const { checks, copy, limits } = project.json("config", "get");
  assert.deepEqual([checks, copy, limits.maxCostUsd], [["test -e .env"], [".env"], 3]);
  assert.equal(project.json("status").hasGoal, false);
});

appTest("an error's button acts on the tasks that it came from", async ({ sandbox, launch }) => {
  const project = shop(sandbox).configure({ backlog: { maxCostUsd: 0 } });
  addList(project, ["Export"]);
  const app = await launch(project);
  await app.fill("textbox", "New task", "Add sign-up");
  await app.click("button", "Plan it for me");
  await app.click("button", "Raise to $1", await app.find("alert"));
  await app.shows("The ceiling is raised");
  assert.equal(project.json("config", "get").backlog.maxCostUsd, 1);
  assert.equal(project.json("status").status, "idle");
  assert.equal(project.json("tasks")[0].status, "queued");
});

appTest("a task's notice is answered from its project", async ({ sandbox, launch }) => {
  const asks = `tool notice '{"text": "Keep the old name?", "options": ["Keep it"]}'`;
  const script = `grep -q "Keep it" "$PROMPT" || ${asks}; echo $N > work.txt; claim`;
  const project = sandbox.project().agent("builder", script).trust();
  addList(project, ["Export"]);
  project.autodev("task", "run");
  const app = await launch(project);
  await app.click("tab", /^Notices/);
  await app.shows("on Export");
  await app.click("button", "Keep it");
  await app.click("button", "Start the tasks");
  await eventually("a second turn", () => project.json("--task", "export", "status").turns === 2);
  assert.equal(project.json("status").status, "idle");
});

/** Three completed tasks with no auditor, of which one asks and one remembers. */
function toDecide(sandbox) {
  const script = `case $AUTODEV_TASK in
    reader) tool review_tasks '{"remarks": [{"task": "speed", "kind": "vague", "text": "How fast?"}]}'; exit;;
    prices) tool notice '{"text": "Round half a cent up?", "options": ["Up", "Down"], "chosen": "Up"}';;
    export) tool remember '{"text": "Exports are UTF-8."}';;
    esac; seq 8 > "$AUTODEV_TASK.txt"
    tool propose_done '{"summary": "Added it to the orders page.\\n\\nI could not verify it on Safari."}'`;
  const project = sandbox.project("storefront").agent("builder", script);
  project.configure({ checks: ["test -s README.md"], backlog: { lanes: 3 } }).trust();
  addList(project, ["Export", "Search", "Prices"]);
  project.autodev("task", "run");
  return project;
}

appTest("tasks are read, landed and sent back by keyboard", async ({ sandbox, launch }) => {
  const project = toDecide(sandbox);
  const app = await launch(project);
  const press = (...keys) =>
    app.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  await app.shows("They pass together on main");
  await app.isAccessible();
  await app.click("button", "Read");
  await app.shows("export.txt", await app.find("dialog"));
  await app.isAccessible();
  await press("j", Key.ENTER);
  await app.shows("search.txt", await app.find("dialog"));
  await press("b");
  await app.fill("textbox", "What should change", `Sort them.${Key.ENTER}`);
  await counts(project, { landed: 1, queued: 1 });
  await app.click("button", "More for Export");
  await app.click("menuitem", /^Undo/);
  await app.confirm("Undo");
  await counts(project, { landed: 0, completed: 2 });
});

phoneTest("the phone agrees, reads, lands and has a list read", async ({ sandbox, phone }) => {
  const project = toDecide(sandbox);
  await phone.page.goto(project.json("serve", "--detach", "--port", "0").link);
  await phone.tap(/^storefront/);
  await phone.sees("could not verify it on Safari");
  await phone.picture("morning");
  await phone.tap("Keep as done: Up");
  await phone.tap("Take it back");
  await phone.tap(/^Read$/);
  await phone.sees("export.txt");
  await phone.picture("reader");
  await phone.tap("Close");
  await phone.tap("Land all");
  await counts(project, { landed: 3 });

  addList(project, ["Speed"]);
  await phone.tap("Have the list read");
  await phone.page.getByRole("textbox", { name: "Answer for Speed" }).fill("In 100 ms.");
  await phone.picture("list-review");
  await phone.tap("Save the answers");
  await eventually("the answer", () => project.json("task", "show", "speed").text.includes("100"));
});
