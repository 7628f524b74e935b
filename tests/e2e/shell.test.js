// What the shell promises to any page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { DESKTOP } from "./support/app.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

appTest("a page calls the api, and can reach nothing else", async ({ sandbox, launch }) => {
  const project = sandbox.project("a b&c#d");
  const opened = `${sandbox.scratch}/opened`;
  sandbox.program("xdg-open", `echo "$1" >> ${opened}`);
  const app = await launch(project);

  const { error } = await app.invoke("api", { name: "no_such", project: null, argument: null });
  assert.equal(error.kind, "not_found");

  for (const command of [
    "shell|execute",
    "opener|open_path",
    "dialog|open",
    "autostart|enable",
    "event|emit",
  ]) {
    assert.match((await app.invoke(`plugin:${command}`)).error, /not allowed/, command);
  }
  for (const url of ["file:///tmp", "javascript:void(0)", "--help"]) {
    assert.equal((await app.invoke("open_link", { url })).error.kind, "refused", url);
  }
  await app.invoke("open_link", { url: "https://example.invalid/a?b=$(c)" });
  assert.equal(
    await eventually("the browser", () => sandbox.read(opened)),
    "https://example.invalid/a?b=$(c)\n",
  );
});

appTest(
  "a page cannot leave the app, or run or load anything foreign",
  async ({ desktop, launch }) => {
    const requests = [];
    const server = createServer((request, response) =>
      response.end(`${requests.push(request.url)}`),
    );
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    const outside = `http://127.0.0.1:${server.address().port}`;
    const app = await launch();

    await app.evaluate((outside) => {
      window.blocked = new Set();
      addEventListener("securitypolicyviolation", (event) =>
        window.blocked.add(event.effectiveDirective),
      );
      window.open(`${outside}/window`);
      location.assign(`${outside}/navigation`);
      const add = (tag, properties) =>
        document.body.append(Object.assign(document.createElement(tag), properties));
      add("script", { textContent: "window.ran = true" });
      add("img", { src: `${outside}/image` });
      fetch(`${outside}/fetch`).catch(() => {});
    }, outside);

    await eventually("three refusals", () => app.evaluate(() => window.blocked.size === 3));
    assert.deepEqual(await app.evaluate(() => [location.protocol, "ran" in window]), [
      "tauri:",
      false,
    ]);
    assert.deepEqual(requests, []);
    assert.deepEqual(await desktop.titles(), ["AutoDev"]);
  },
);

appTest("with no display or no such folder, it says so and ends", ({ sandbox }) => {
  const { DISPLAY: _, ...env } = sandbox.env;
  const check = (args, status, wanted) => {
    const output = sandbox.run(DESKTOP, args, { env });
    assert.match(output.stdout + output.stderr, wanted);
    assert.equal(output.status, status);
  };
  check(["--help"], 0, /Usage: autodev-desktop .*\[DIR\]/);
  check(["--version"], 0, /^autodev-desktop \d+\.\d+\.\d+\n$/);
  check([], 1, /^error: There is no display to open a window on\.\n.*autodev --help.*\n$/);
  check(["nowhere"], 1, /There is no folder at .*nowhere/);
  check(["--unknown"], 2, /unexpected argument/);
});

appTest(
  "a window hears of its own project, and the home window of all",
  async ({ sandbox, launch }) => {
    const [orchard, quarry] = [
      sandbox.project("orchard").goal("Plant."),
      sandbox.project("quarry").goal("Dig."),
    ];
    const app = await launch(orchard);
    await app.invoke("open_project", { path: quarry.path });
    await app.invoke("open_home");
    const listen = () => {
      const { invoke, transformCallback, metadata } = window.__TAURI_INTERNALS__;
      window.heard = [];
      return invoke("plugin:event|listen", {
        event: "change",
        target: { kind: "WebviewWindow", label: metadata.currentWindow.label },
        handler: transformCallback(({ payload }) => window.heard.push(payload.project)),
      });
    };
    const hasHeard = ({ path }) => app.evaluate((path) => window.heard.includes(path), path);
    for (const project of [orchard, undefined]) {
      await app.switchTo(project);
      await app.evaluate(listen);
    }

    quarry.goal("Dig deeper.");
    await eventually("the home window to hear", () => hasHeard(quarry));
    await app.switchTo(orchard);
    await app.evaluate(() => window.heard.splice(0));
    quarry.goal("Dig deeper still.");
    orchard.goal("Plant more.");
    await eventually("the project's window to hear", () => hasHeard(orchard));
    assert.equal(await hasHeard(quarry), false);
  },
);

appTest("its log says where the program is, and what was migrated", async ({ sandbox, launch }) => {
  const project = sandbox.project().write(".autodev/cursors.json", "{}");
  const app = await launch(project);
  const { value: info } = await app.invoke("app_info");
  await app.invoke("log_error", { message: "It broke\nINFO forged" });

  const { value: log } = await app.invoke("app_log");
  assert.match(log, /INFO AutoDev \S+ started/);
  assert.ok(log.includes(`found the autodev program at ${info.program}`), log);
  assert.match(log, /migrate: Moved 1 file/);
  assert.match(log, /ERROR page: It broke\n {4}INFO forged/);
  assert.ok(sandbox.read(info.logPath).startsWith(log));
});

appTest(
  "a login shell that never answers only costs its time limit",
  async ({ sandbox, launch }) => {
    const app = await launch(undefined, {
      env: { SHELL: sandbox.program("stuck", "read -r never") },
    });
    assert.equal((await app.invoke("app_info")).value.problem, null);
    assert.match(
      (await app.invoke("app_log")).value,
      /login shell's PATH: the shell gave no answer/,
    );
  },
);
