// What the shell promises to any page.

import assert from "node:assert/strict";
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
