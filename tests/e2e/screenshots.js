// Pictures every view of the real app, light and dark, narrow and wide, in `target/screenshots/`.

import path from "node:path";
import { addList, morning, shop } from "./support/backlog.js";
import {
  completedNight,
  doubtfulNight,
  GATE,
  PROPOSAL,
  RAISES_ITS_BUDGET,
  ready,
} from "./support/night.js";
import { ROOT } from "./support/sandbox.js";
import { scene } from "./support/scene.js";
import { VIEWS, visit } from "./support/views.js";

const FOLDER = path.join(ROOT, "target/screenshots");
/** The smallest that a window can be, and a usual one. */
const SIZES = [
  [680, 440],
  [1280, 900],
];
const SPENDS = `date +%N > rows.txt; post "Read the first rows"; echo '{"costUsd": 2.6}'`;
const WORKS = `post "Three pages link to the old address."; echo "Running the link checker"; await never`;

await scene("screenshots", async ({ sandbox, launch }) => {
  const project = await completedNight(sandbox);
  const team = (name, script) =>
    ready(sandbox, name, script).configure({ limits: { maxCostUsd: 5 } });
  const [single, long] = [shop(sandbox, "one-task"), shop(sandbox, "many-tasks")];
  addList(single, ["Add CSV export to the orders page"]);
  addList(
    long,
    Array.from({ length: 200 }, (_, n) => `Translate page ${n + 1} into German`),
  );
  // Each other state of a window, and a text that shows once it has loaded.
  const states = [
    ["tasks-1", single, "1 task is queued"],
    ["tasks-8", await morning(sandbox, "shopfront"), "merchant key"],
    ["tasks-200", long, "200 tasks are queued"],
    ["doubts", await doubtfulNight(sandbox), "Look at this first"],
    ["gate", await team("billing", GATE).runUntil("gated"), "npm run migrate"],
    ["proposal", await team("search", PROPOSAL).runUntil("gated"), "You write the tests."],
    [
      "held",
      await team("mailer", `${RAISES_ITS_BUDGET}; post "I raised the budget." user`)
        .unconfined()
        .runUntil("awaiting_user"),
      "500",
    ],
    ["ceiling", await team("importer", SPENDS).runUntil("paused"), "and resume"],
    ["working", await team("docs", WORKS).runUntil("running"), "Running the link checker"],
    ["first-run", sandbox.project("new-idea").trust(), "npm install"],
    [
      "trust",
      sandbox
        .project("a-clone")
        .agent("builder", "claim")
        .configure({ checks: ["npm test"] }),
      "npm test",
    ],
  ];
  for (const theme of ["light", "dark"]) {
    const app = await launch(project, { theme });
    const picture = async (name) => {
      for (const size of SIZES) {
        await app.screenshot(path.join(FOLDER, `${name}-${theme}-${size[0]}.png`), size);
      }
    };
    for (const view of VIEWS) {
      await visit(app, view);
      await picture(view.tabs.join("-").replaceAll(" ", "-").toLowerCase());
    }
    await app.click("button", "Workspaces");
    await app.switchTo();
    await app.shows("billing");
    await picture("home");
    for (const [name, other, text] of states) {
      await app.invoke("open_project", { path: other.path });
      await app.switchTo(other);
      await app.shows(text);
      await picture(name);
    }
    await app.quit();
  }
});
console.log(`The pictures are in ${FOLDER}.`);
