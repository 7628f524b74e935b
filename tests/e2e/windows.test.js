// The home window, and one window for each project.

import assert from "node:assert/strict";
import { once } from "node:events";
import { DESKTOP, titleOf } from "./support/app.js";
import { eventually } from "./support/poll.js";
import { appTest } from "./support/scene.js";

appTest(
  "a folder opens only its project, once, in the instance that runs",
  async ({ sandbox, desktop, launch }) => {
    const orchard = sandbox.project("orchard");
    const quarry = sandbox.project("quarry").write("src/lib.js", "");
    const app = await launch(orchard);
    await desktop.window(titleOf(orchard));
    assert.deepEqual(await desktop.titles(), [titleOf(orchard)]);

    sandbox.ok(DESKTOP, ["quarry/src"]);
    sandbox.ok(DESKTOP, ["."], { cwd: quarry.path });
    sandbox.ok(DESKTOP, []);
    await app.switchTo(quarry);
    await Promise.all([desktop.window(titleOf(quarry)), desktop.window(titleOf())]);
    assert.deepEqual(await desktop.titles(), [titleOf(), titleOf(orchard), titleOf(quarry)]);

    sandbox.ok(DESKTOP, ["--quit"]);
    await eventually("the app to end", () => !app.lives);
  },
);

appTest(
  "each window remembers its size, even if the app is killed",
  async ({ sandbox, desktop }) => {
    const project = sandbox.project();
    const sizes = { [titleOf()]: [700, 500], [titleOf(project)]: [1010, 640] };
    const openBoth = async () => {
      const app = sandbox.start(DESKTOP, []);
      await desktop.window(titleOf());
      sandbox.ok(DESKTOP, [project.path]);
      return app;
    };

    const first = await openBoth();
    for (const [title, size] of Object.entries(sizes)) {
      await desktop.resize(title, ...size);
      await desktop.close(title);
    }
    const saved = () => sandbox.read(".config/dev.autodev.desktop/.window-state.json");
    await eventually("the sizes to be saved", () => saved().includes("1010"));
    sandbox.end(first);
    await once(first, "exit");

    await openBoth();
    for (const [title, size] of Object.entries(sizes)) {
      await eventually(
        `the size of ${title}`,
        async () => `${await desktop.size(title)}` === `${size}`,
      );
    }
  },
);

appTest(
  "with no tray library the app works, and ends with its last window",
  async ({ sandbox, desktop }) => {
    for (const name of ["libayatana-appindicator3", "libappindicator3"]) {
      for (const ending of [".so", ".so.1"]) sandbox.write(`broken/${name}${ending}`, "");
    }
    const env = { ...sandbox.env, LD_LIBRARY_PATH: `${sandbox.home}/broken` };
    const app = sandbox.start(DESKTOP, ["--background"], { env });

    await desktop.close(titleOf());
    await eventually("the app to end", () => app.exitCode === 0);
    assert.match(sandbox.read(".autodev/app.log"), /tray: there is none/);
  },
);
