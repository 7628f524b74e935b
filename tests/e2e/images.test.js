// Images from other programs, and a message's whole way to a model.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { installClaude, post, say } from "./support/model.js";
import { ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { ROOT } from "./support/sandbox.js";
import { appTest } from "./support/scene.js";

const IMAGE = path.join(ROOT, "ui/public/icon-192.png");

appTest(
  "a dropped image outlives its run, in the draft and in the past run",
  async ({ sandbox, desktop, launch }) => {
    const project = await ready(sandbox, "orchard", "post Ready user").runUntil("awaiting_user");
    project.autodev("send", "Like this.", "--attach", IMAGE);
    await eventually("the second turn", () => project.json("status").turns === 2);
    const app = await launch(project);
    await app.resize(1000, 700);
    await desktop.offerImage(IMAGE);
    await desktop.dropImage(app.title, await app.centreOf(await app.find("textbox", "Message")));
    await app.find("button", "Remove image");

    await app.click("tab", "Goal");
    await app.click("button", "New run");
    await app.confirm("New run");
    await app.click("button", /^\d{4}-\d\d-\d\d/);
    await app.find("img", /^Attached/, await app.find("dialog"));
    await app.confirm("Close");

    await app.click("tab", "Thread");
    await app.click("button", "Send");
    const queue = await app.find("list", "Queued messages");
    await app.find("img", /^Attached/, queue);
    assert.doesNotMatch(await app.text(queue), /attachments/);
    const [sent] = project.json("status").queued[0].attachments;
    assert.deepEqual(fs.readFileSync(sent), fs.readFileSync(IMAGE));
  },
);

appTest(
  "a pasted screenshot interrupts Claude Code's turn, and reaches the model",
  async ({ sandbox, desktop, launch }) => {
    const model = await installClaude(sandbox);
    const project = sandbox.project().goal("Draw the logo.").trust();
    project.write(".autodev/participants/builder.md", "---\nprovider: claude\n---\nYou draw.\n");
    const app = await launch(project);
    await desktop.offerImage(IMAGE);
    await app.click("button", "Start");
    await eventually("the turn to reach the model", () => model.requests.length === 1);

    await app.fill("textbox", "Message", "Like this one.");
    await desktop.press(app.title, "ctrl+v");
    await app.find("button", "Remove image");
    model.replies.push(post("I see the moon."), say("Done."));
    await app.click("button", "Interrupt");
    await app.shows("I see the moon.");
    await app.showsStatus("Awaiting you");

    const resumed = JSON.stringify(model.requests[1].messages);
    assert.match(resumed, /Like this one\./);
    assert.match(resumed, /"media_type":"image\/png"/);
    assert.ok(project.json("logs").some(({ type }) => type === "turn.interrupted"));
  },
);
