// The phone's page, in Chromium, against the real server and a real run.

import assert from "node:assert/strict";
import path from "node:path";
import { phoneTest } from "./support/phone.js";
import { eventually } from "./support/poll.js";
import { ROOT } from "./support/sandbox.js";

const BUILDER = `
case $N in
1) echo 'CREATE TABLE orders;' > schema.sql
   tool notice '{"text": "Which currency should the prices use?", "options": ["Euros", "Dollars"]}'
   post 'The schema is written. <img src=x onerror=alert(1)> stays text.'
   tool request_gate '{"summary": "Migrate the local database.", "command": "echo done > migrated.txt"}';;
2) post 'Migrated. Now the price list.'; await finish; claim;;
esac`;

const serve = (project, port = 0) => project.json("serve", "--detach", "--port", String(port));

phoneTest(
  "a morning on the phone: report, notice, gate, and the run goes on",
  async ({ sandbox, project, phone }) => {
    project.agent("builder", BUILDER).agent("reviewer", "accept", "auditor: true");
    project.configure({ checks: ["test -f migrated.txt"] }).trust();
    project.autodev("send", "Add orders to the shop.");
    await project.runUntil("gated");

    const { link, url } = serve(project);
    await phone.page.goto(link);
    await phone.sees("orchard");
    assert.equal(phone.page.url(), `${url}/`, "the token leaves the address bar");
    await phone.picture("workspaces");

    await phone.tap("orchard");
    await phone.sees("<img src=x onerror=alert(1)> stays text.");
    await phone.sees("echo done > migrated.txt");
    await phone.picture("gate");

    await phone.tap("Report", "tab");
    await phone.sees("1 commit on autodev/");
    await phone.picture("report-gated");

    await phone.tap("Notices", "tab");
    await phone.sees("Which currency should the prices use?");
    await phone.picture("notice");
    await phone.page.getByRole("button", { name: "Euros" }).dblclick({ delay: 60 });
    await phone.sees("Answered");

    await phone.tap("Thread", "tab");
    await phone.tap("Approve");
    await phone.sees("Migrated. Now the price list.");
    assert.equal(project.read("migrated.txt"), "done\n");
    assert.match(sandbox.read(path.join(sandbox.scratch, "builder.2.prompt")), /Euros/);
    await phone.picture("running");

    sandbox.release("finish");
    await project.reaches("completed");
    await phone.tap("Report", "tab");
    await phone.sees("test -f migrated.txt");
    await phone.sees("It meets the goal.");
    await phone.sees("Checked and audited");
    await phone.picture("report");
    await phone.tap("Open the log of Baseline");
    await phone.page.getByRole("dialog", { name: "Log of Baseline" }).locator("pre").waitFor();
    await phone.tap("Close");

    await phone.tap("Changes", "tab");
    await phone.sees("CREATE TABLE orders;");
    await phone.picture("changes");
  },
);

phoneTest(
  "a photo is sent, and the run is resumed, paused and stopped",
  async ({ sandbox, project, phone }) => {
    project.agent(
      "builder",
      'if [ $N = 1 ]; then post Ready. user; else await "turn$N"; post "Turn $N."; fi',
    );
    project.trust().autodev("send", "Match the sketch.");
    await project.runUntil("awaiting_user");
    project.autodev("stop");
    await phone.page.goto(
      serve(project).link.replace("#", `?${new URLSearchParams({ project: project.path })}#`),
    );

    await phone.tap("Thread", "tab");
    await phone.page
      .locator("input[type=file]")
      .setInputFiles(path.join(ROOT, "ui/public/icon-192.png"));
    await phone.page.getByRole("img", { name: "Attached" }).waitFor();
    await phone.page.getByRole("textbox", { name: "Message" }).fill("Like this.");
    await phone.picture("composer");
    await phone.tap("Send");
    await phone.sees("Like this.");
    await phone.page.getByRole("button", { name: "Resume" }).first().tap();

    // With no tap elsewhere in between, the next would be the second half of a double tap.
    await phone.tap("Notices", "tab");
    await phone.tap("Pause");
    await phone.sees("Pausing");
    sandbox.release("turn2");
    await project.reaches("paused");
    assert.match(
      sandbox.read(path.join(sandbox.scratch, "builder.2.prompt")),
      /Like this\.[\s>]+Attached image: .*\.png/,
    );
    await phone.tap("Stop");
    await project.reaches("stopped");
  },
);

phoneTest(
  "the page misses nothing while the server is away, and asks to pair after a rotation",
  async ({ project, phone }) => {
    project.agent("builder", 'post "Answer $N." user').trust().autodev("send", "Talk.");
    await project.runUntil("awaiting_user");
    const { link, port } = serve(project);
    await phone.page.goto(link);
    await phone.tap("orchard");
    await phone.sees("Answer 1.");

    const devtools = await phone.page.context().newCDPSession(phone.page);
    const manifest = await devtools.send("Page.getAppManifest");
    assert.deepEqual([manifest.errors, JSON.parse(manifest.data).display], [[], "standalone"]);

    project.autodev("serve", "--stop");
    await phone.sees("Not connected");
    await phone.picture("offline");
    project.autodev("send", "Again.");
    await eventually("the answer", () => project.autodev("thread").includes("Answer 2."));
    serve(project, port);
    await phone.sees("Answer 2.");

    const rotated = project.json("serve", "--rotate");
    await phone.sees("Pair this phone");
    await phone.sees("The pairing link is wrong or has been replaced");
    await phone.picture("unpaired");
    await phone.page.getByRole("textbox", { name: "Pairing link" }).fill(rotated.link);
    await phone.tap("Pair");
    await phone.sees("Answer 2.");
  },
);
