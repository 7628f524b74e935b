// From a folder to a finished run, without a terminal.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Key } from "selenium-webdriver";
import { titleOf } from "./support/app.js";
import { newcomer, ready } from "./support/night.js";
import { eventually } from "./support/poll.js";
import { ROOT } from "./support/sandbox.js";
import { appTest } from "./support/scene.js";

appTest(
  "trust by dialog, start, see posts arrive; the run outlives the app",
  async ({ sandbox, desktop, launch }) => {
    const project = sandbox
      .project()
      .goal("Plant a tree.")
      .configure({ checks: ["test -f tree"] });
    project.agent(
      "builder",
      'post "Digging"; await dug; post "Planting"; await closed; echo pear > tree; claim',
    );
    const app = await launch(project);

    const dialog = await app.find("dialog", "Trust this folder?");
    await app.shows("test -f tree", dialog);
    await app.shows("orchard.builder.sh", dialog);
    await app.isAccessible();
    await app.confirm("Trust");
    await app.click("button", "Start");
    await app.showsStatus("Running");
    const posts = await app.find("log", "Posts");
    await app.shows("Digging", posts);
    sandbox.release("dug");
    await app.shows("Planting", posts);
    await app.isAccessible();

    await desktop.close(titleOf(project));
    await app.quit();
    sandbox.release("closed");
    await project.reaches("completed");
  },
);

appTest(
  "a folder is read-only until it is trusted, and again once that is revoked",
  async ({ sandbox, launch }) => {
    const project = sandbox.project().goal("Plant a tree.").agent("builder", "post Planted user");
    const isTrusted = () => project.json("status").trusted;
    const app = await launch(project);

    await app.confirm("Open read-only");
    await app.shows("Read-only");
    await app.click("button", "Start");
    await app.confirm("Open read-only");
    const start = await app.invoke("api", { name: "start", project: project.path, argument: {} });
    assert.equal(start.error.kind, "untrusted");
    for (const [name, argument] of Object.entries({
      setConfig: { key: "checks", value: ["true"] },
      removeParticipant: { id: "builder" },
      send: { text: "Fell it." },
      newRun: {},
    })) {
      const { error } = await app.invoke("api", { name, project: project.path, argument });
      assert.equal(error?.kind, "untrusted", name);
    }
    await app.click("tab", "Team");
    assert.equal(await (await app.find("button", "Remove builder")).isEnabled(), false);

    await app.click("button", "Review and trust");
    await app.confirm("Trust");
    assert.equal(isTrusted(), true);
    await app.click("tab", "Settings");
    await app.click("tab", "Trusted folders");
    await app.click("button", `Revoke ${project.path}`);
    await app.shows("Read-only");
    assert.equal(isTrusted(), false);
    assert.equal(sandbox.read(`${sandbox.scratch}/builder.count`), "");
  },
);

appTest(
  "a first run from a launcher finds the CLI in a version manager's folder",
  async ({ sandbox, desktop, launch }) => {
    const project = sandbox.project();
    // Like a CLI from npm, it also needs an interpreter that is only in that folder.
    const managed = `${sandbox.home}/.versions/22/bin`;
    // In the sandbox it writes little but its own folder.
    const asked = `${sandbox.home}/.claude/prompt`;
    sandbox.program("runtime", 'exec sh "$@"', managed);
    const cli = `case $1 in --version) echo 99.0.0 ;; auth) ;; *) cat > ${asked}; sleep 600 ;; esac`;
    sandbox.write(`${managed}/claude`, `#!/usr/bin/env runtime\n${cli}\n`, 0o755);
    sandbox.write(
      ".bash_profile",
      `PATH=/usr/bin:/bin; echo Welcome; case $- in *i*) PATH=${managed}:$PATH; esac`,
    );
    const app = await launch(undefined, { env: { SHELL: "/bin/bash" } });

    await app.shows("List your tasks");
    await app.isAccessible();
    await desktop.pickFolder(project.path, () => app.click("button", "Open a folder"));
    await app.switchTo(project);
    await app.confirm("Trust");
    await app.shows("99.0.0");
    await app.fill("textbox", "Checks", "test -f tree");
    await app.fill("textbox", "Goal", "Plant a pear tree.");
    await app.isAccessible();
    await app.click("button", "Start");

    await eventually("the CLI to be given the goal", () =>
      sandbox.read(asked).includes("Plant a pear tree."),
    );
    assert.deepEqual(project.json("config", "get", "checks"), ["test -f tree"]);
    assert.match(sandbox.read(asked), /The sandbox that you are in/);
    await app.click("button", "Stop");
    await app.showsStatus("Stopped");
  },
);

appTest(
  "a default team on the project's own provider needs no CLI",
  async ({ sandbox, launch }) => {
    const app = await launch(newcomer(sandbox, "post Read user"));
    await app.shows("Write the goal first.");
    await app.fill("textbox", "Goal", "Plant a pear tree.");
    await app.shows("No agent CLI was found");
    await app.shows("runs on providers of your own");
    await app.click("button", "Start");
    await app.showsStatus("Awaiting you");
  },
);

appTest(
  "a message is queued behind the open turn, and Pause waits for that turn",
  async ({ sandbox, launch }) => {
    const project = ready(sandbox, "orchard", 'post "Digging $N"; await "dug$N"');
    const app = await launch(await project.runUntil("running"));
    await app.shows("Digging 1");

    await app.fill("textbox", "Message", `Mind the roots.${Key.ENTER}`);
    await app.shows("Queued");
    await app.click("button", "Pause");
    await app.shows("Pausing");
    sandbox.release("dug1");
    await app.showsStatus("Paused");
    await app.click("button", "Resume");
    await app.shows("Digging 2");
    assert.match(sandbox.read(`${sandbox.scratch}/builder.2.prompt`), /Mind the roots/);
  },
);

appTest(
  "the home window offers to resume a run that a restart interrupted",
  async ({ sandbox, launch }) => {
    const project = ready(sandbox, "orchard", "post Digging; await restarted; claim");
    const { daemon } = (await project.runUntil("running")).json("status");
    process.kill(daemon.pid, "SIGKILL");
    await project.reaches("interrupted");
    sandbox.release("restarted");
    const app = await launch();

    await app.find("button", /^orchard.*Interrupted/);
    await app.isAccessible();
    await app.click("button", "Resume it");
    await app.click("button", /^orchard.*Completed/);
    await app.switchTo(project);
    await app.find("region", "Outcome");
  },
);

appTest("a pasted image reaches the team, and other files do not", async ({ sandbox, launch }) => {
  const project = await ready(sandbox, "orchard", "post Ready user").runUntil("awaiting_user");
  const app = await launch(project);
  const paste = async (bytes) =>
    app.evaluate(
      (field, bytes) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "tree.png"));
        field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      },
      await app.find("textbox", "Message"),
      [...bytes],
    );
  const image = fs.readFileSync(path.join(ROOT, "tests/it/support/square.png"));

  await paste(Buffer.from("Only words."));
  await app.shows("is not a PNG");
  await paste(image);
  await app.find("button", "Remove image");
  await app.fill("textbox", "Message", `Like this one.${Key.ENTER}`);
  await app.find("img", /^Attached/, await app.find("log", "Posts"));
  const prompt = await eventually("the next turn", () =>
    sandbox.read(`${sandbox.scratch}/builder.2.prompt`),
  );
  assert.deepEqual(fs.readFileSync(/\/\S+\/attachments\/\S+\.png/.exec(prompt)[0]), image);
});
