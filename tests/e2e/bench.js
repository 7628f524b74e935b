// Measures the app: a long run against an empty one, how soon a post shows, and what idling costs.
// It prints each figure beside its target, and fails if one is missed.

import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { line, ready } from "./support/night.js";
import { PROGRAMS } from "./support/sandbox.js";
import { scene } from "./support/scene.js";

const EMPTY_WINDOW = path.join(PROGRAMS, "examples/empty-window");
const POSTS = 100_000;
const LOG_BYTES = 10 << 20;
const OPENINGS = 7;
const NEW_POSTS = 30;
const IDLE_SECONDS = 30;
const TEXT = "I changed the parser to read the header first, and its tests pass. ".repeat(3);
const LAST_WORDS = "Which header is next?";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const sum = (values) => values.reduce((a, b) => a + b, 0);

function report(what, value, unit, target) {
  const met = target === undefined || value <= target;
  const verdict =
    target === undefined ? "" : `at most ${target} ${unit}: ${met ? "met" : "MISSED"}`;
  console.log(
    `  ${what.padEnd(56)}${value.toFixed(2).padStart(10)} ${unit.padEnd(6)}${verdict}`.trimEnd(),
  );
  if (!met) process.exitCode = 1;
}

/** A run that awaits the user, with `posts` posts and two generations of events of `logBytes`. */
async function run(sandbox, name, posts, logBytes) {
  const project = await ready(sandbox, name, `post "${LAST_WORDS}" user`).runUntil("awaiting_user");
  const post = (_, n) =>
    line({ id: n + 1, from: "builder", text: n + 1 < posts ? TEXT : LAST_WORDS });
  fs.writeFileSync(project.stateFile("thread.jsonl"), Array.from({ length: posts }, post).join(""));
  const event = line({ level: "info", type: "turn.ended", message: TEXT });
  for (const log of ["events.jsonl.1", "events.jsonl"]) {
    fs.appendFileSync(project.stateFile(log), event.repeat(logBytes / event.length));
  }
  return project;
}

/** The app and WebKit's processes under it. */
function family(pid) {
  const children = fs
    .readdirSync(`/proc/${pid}/task`)
    .flatMap((task) =>
      fs.readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" ").filter(Boolean),
    );
  return [pid, ...children.flatMap(family)];
}

function memoryMiB({ pid }) {
  const pss = (pid) =>
    /^Pss: +(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1];
  return sum(family(pid).map((pid) => pss(pid) / 1024));
}

function cpuSeconds({ pid }) {
  const ticks = (pid) =>
    fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return sum(family(pid).flatMap(ticks).map(Number)) / 100;
}

/** In the page: `window.painted` becomes the time of the first frame after `text` is visible. */
function watchFor(text, selector = "article") {
  const visible = (post) =>
    post.textContent.includes(text) &&
    getComputedStyle(post).visibility === "visible" &&
    post.getBoundingClientRect().top < innerHeight;
  window.painted = new Promise((resolve) => {
    const look = () => {
      const shown = [...document.querySelectorAll(selector)].some(visible);
      requestAnimationFrame(shown ? () => resolve(Date.now()) : look);
    };
    look();
  });
}

const painted = (app) => app.evaluate(() => window.painted);

/** With no project, it opens the empty window. */
async function opening(launch, project) {
  const app = await launch(project, project ? {} : { program: EMPTY_WINDOW });
  if (project) await app.evaluate(watchFor, LAST_WORDS);
  const time = (await painted(app)) - app.startedAt;
  await pause(2000);
  const memory = memoryMiB(app);
  await app.quit();
  return { time, memory };
}

await scene("bench", async ({ sandbox, launch }) => {
  console.log("\napp: The window on 100,000 posts and 20 MiB of events, against a single post");
  const [empty, long] = [
    await run(sandbox, "empty", 1, 0),
    await run(sandbox, "long", POSTS, LOG_BYTES),
  ];

  await opening(launch, empty);
  const rounds = [];
  while (rounds.length < OPENINGS) {
    rounds.push([await opening(launch, empty), await opening(launch, long), await opening(launch)]);
  }
  const [own, least] = [0, 2].map((side) => median(rounds.map((round) => round[side].time)));
  report("start to first paint, an empty Tauri window", least, "ms");
  report("start to last post on screen, against that", own / least, "×", 1.5);
  for (const [key, what, unit] of [
    ["time", "start to last post on screen", "ms"],
    ["memory", "memory (PSS)", "MiB"],
  ]) {
    const [small, large] = [0, 1].map((side) => median(rounds.map((round) => round[side][key])));
    report(`${what}, nearly empty`, small, unit);
    report(`${what}, long run`, large, unit);
    report(`${what}, ratio`, large / small, "×", 1.3);
  }

  const app = await launch(long);
  await app.evaluate(watchFor, LAST_WORDS);
  await painted(app);
  const thread = long.stateFile("thread.jsonl");
  const delays = [];
  for (let id = POSTS + 1; id <= POSTS + NEW_POSTS; id++) {
    await pause(300);
    await app.evaluate(watchFor, `Post ${id}`);
    const written = Date.now();
    fs.appendFileSync(thread, line({ id, from: "builder", text: `Post ${id}` }));
    delays.push((await painted(app)) - written);
  }
  report("a new post, write to screen, median", median(delays), "ms", 150);
  report("a new post, write to screen, slowest", Math.max(...delays), "ms");

  await pause(10_000);
  const before = cpuSeconds(app);
  await pause(IDLE_SECONDS * 1000);
  report(
    "idle with its window open, share of a core",
    (100 * (cpuSeconds(app) - before)) / IDLE_SECONDS,
    "%",
    1,
  );
});

await scene("bench-tasks", async ({ sandbox, launch }) => {
  console.log("\ntasks: The window on 1,000 tasks, against 100");
  const projects = [100, 1000].map((count) => {
    const project = ready(sandbox, `tasks-${count}`, "claim");
    const item = (_, n) => `- Export report ${n} as CSV\n  With a header, and a test.\n`;
    project.write("list.md", Array.from({ length: count }, item).join(""));
    project.autodev("task", "add", "--from", "list.md");
    return project;
  });
  const medians = [];
  for (const project of projects) {
    const app = await launch(project);
    const times = [];
    while (times.length < OPENINGS) {
      await app.click("tab", "Notices");
      await app.gone("listitem");
      await app.evaluate(watchFor, "Export report 0 ", "li");
      const asked = await app.evaluate(() => {
        const asked = Date.now();
        dispatchEvent(new KeyboardEvent("keydown", { key: "t", ctrlKey: true }));
        return asked;
      });
      times.push((await painted(app)) - asked);
    }
    medians.push(median(times));
    await app.quit();
  }
  report("the Tasks tab, key to first row, 100 tasks", medians[0], "ms");
  report("the Tasks tab, key to first row, 1,000 tasks", medians[1], "ms");
  report("the Tasks tab, ratio", medians[1] / medians[0], "×", 2);
});
