// Pictures every view of the real app, light and dark, narrow and wide, in `target/screenshots/`.

import path from "node:path";
import { completedNight, ready } from "./support/night.js";
import { ROOT } from "./support/sandbox.js";
import { scene } from "./support/scene.js";
import { VIEWS, visit } from "./support/views.js";

const FOLDER = path.join(ROOT, "target/screenshots");
const GATE = `tool request_gate '{"summary": "The new column needs a migration.", "command": "npm run migrate"}'`;

await scene("screenshots", async ({ sandbox, launch }) => {
  const project = await completedNight(sandbox);
  await ready(sandbox, "billing", GATE).runUntil("gated");
  for (const theme of ["light", "dark"]) {
    const app = await launch(project, { theme });
    const picture = async (name) => {
      for (const width of [900, 1440]) {
        await app.screenshot(path.join(FOLDER, `${name}-${theme}-${width}.png`), [width, 900]);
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
    await app.quit();
  }
});
console.log(`The pictures are in ${FOLDER}.`);
