// The tray and notifications, with no window open.

import assert from "node:assert/strict";
import { DESKTOP, titleOf } from "./support/app.js";
import { ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";
import { Tray } from "./support/tray.js";

async function inBackground(sandbox) {
  const app = sandbox.start(DESKTOP, ["--background"]);
  return { app, tray: await Tray.of(sandbox, app.pid) };
}

appTest(
  "the tray shows each run, and pauses, resumes and opens it",
  async ({ sandbox, desktop }) => {
    const project = ready(
      sandbox,
      "salt & pepper",
      `tool wait '{"seconds": 600, "reason": "The kiln cools."}'`,
    );
    const { app, tray } = await inBackground(sandbox);
    await tray.showsIcon("idle");
    assert.deepEqual(await desktop.titles(), []);

    await project.runUntil("waiting");
    await tray.showsIcon("working");
    await tray.click("salt & pepper — waiting", "Pause");
    await project.reaches("paused");
    await tray.showsIcon("attention");
    await tray.click("salt & pepper — paused", "Resume");
    await project.reaches("waiting");

    await tray.click("salt & pepper — waiting", "Open");
    await desktop.close(titleOf(project));
    await tray.click("Open AutoDev");
    await desktop.window(titleOf());
    await tray.click("Quit (runs go on)");
    await eventually("the app to end", () => app.exitCode === 0);
    assert.equal(project.json("status").daemon.alive, true);
  },
);

appTest(
  "each call for the user is one notification, whose click opens its project",
  async ({ sandbox, desktop }) => {
    const project = ready(
      sandbox,
      "orchard",
      `case $N in
      1) post "Pears or <b>plums</b> & figs?" user ;;
      2) tool request_gate '{"summary": "Fell the old tree."}' ;;
      3) tool notice '{"text": "The fence leans."}'; await noticed; echo plums > trees.txt; claim ;;
    esac`,
    );
    await inBackground(sandbox);
    const seen = [];
    const arrives = async (wanted) => {
      await eventually(`a notification about ${wanted}`, () => desktop.notificationCount() > 0);
      if (seen.length === 0) {
        desktop.clickNotification();
        await desktop.window(titleOf(project));
      }
      const all = desktop.dismissNotifications();
      seen.push(wanted);
      assert.equal(all.length, seen.length, JSON.stringify(all));
      assert.match(`${all[0].title}\n${all[0].body}`, wanted);
    };

    project.autodev("start");
    await arrives(/orchard.*Pears or &lt;b&gt;plums&lt;\/b&gt; &amp; figs/s);
    project.autodev("send", "Plums.");
    await arrives(/Fell the old tree/);
    project.autodev("approve");
    await arrives(/The fence leans/);
    sandbox.release("noticed");
    await arrives(/complete/i);
    await eventually("the daemon to end", () => !project.json("status").daemon.alive);
    assert.equal(desktop.dismissNotifications().length, 4);
  },
);

appTest("the notify block decides what is shown", async ({ sandbox, desktop }) => {
  sandbox.write(".autodev/config.json", JSON.stringify({ notify: { on: ["gate"] } }));
  const asks = ready(sandbox, "orchard", `post "Which fruit?" user`);
  const gated = ready(sandbox, "quarry", `tool request_gate '{"summary": "Blast the face."}'`);
  await inBackground(sandbox);

  await asks.runUntil("awaiting_user");
  await gated.runUntil("gated");
  await eventually("a notification", () => desktop.notificationCount() > 0);
  desktop.clickNotification();
  await desktop.window(titleOf(gated));
  assert.equal(desktop.dismissNotifications().length, 1);
  assert.deepEqual(await desktop.titles(), [titleOf(gated)]);
});

appTest(
  "at a ceiling the tray raises it, and a refused resume says why",
  async ({ sandbox, desktop }) => {
    const project = ready(sandbox, "orchard", "date +%N > work; post Done").configure({
      limits: { maxTurns: 1 },
    });
    const { tray } = await inBackground(sandbox);
    await project.runUntil("paused");
    await tray.click("orchard — paused", "Raise to 2 turns and resume");
    await eventually("the second pause", () => desktop.notificationCount() === 2);
    assert.equal(project.json("status").turns, 2);

    project.autodev("config", "set", "limits.maxTurns", "9");
    project.write(".autodev/config.json", "{,");
    await tray.click("orchard — paused", "Resume");
    await eventually("the refusal", () => desktop.notificationCount() === 3);
    const all = desktop.dismissNotifications();
    assert.match(all.find(({ title }) => title === "orchard was not resumed").body, /config\.json/);
    assert.doesNotMatch(JSON.stringify(all), /autodev [a-z]|limits\./);
  },
);

appTest(
  "with no notification daemon the tray goes on",
  async ({ sandbox, desktop }) => {
    const project = ready(sandbox, "orchard", `post "Which fruit?" user`);
    const { tray } = await inBackground(sandbox);
    project.autodev("start");
    await tray.click("orchard — awaiting you", "Open");
    await desktop.window(titleOf(project));
  },
  { notifications: false },
);
