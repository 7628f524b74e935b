// All that one test needs, made for it and taken down after it.

import path from "node:path";
import { test } from "node:test";
import { App } from "./app.js";
import { Desktop } from "./desktop.js";
import { ROOT, Sandbox } from "./sandbox.js";

/**
 * Gives `play` a `sandbox`, a `desktop` and `launch(project?, { theme }?)`, which starts the app.
 * A failure leaves a picture of the screen in `target/e2e/`.
 */
export async function scene(name, play, options) {
  const sandbox = new Sandbox();
  const interrupted = () => {
    sandbox.close();
    process.exit(130);
  };
  process.once("SIGINT", interrupted).once("SIGTERM", interrupted);
  try {
    const desktop = await Desktop.start(sandbox, options);
    return await play({
      sandbox,
      desktop,
      launch: (...args) => App.launch(sandbox, desktop, ...args),
    });
  } catch (error) {
    const picture = sandbox.write(
      path.join(ROOT, "target/e2e", `${name.replace(/\W+/g, "-")}.png`),
      "",
    );
    sandbox.run("import", ["-window", "root", picture]);
    console.error(
      `The screen is in ${picture}. The app's log:\n${sandbox.read(".autodev/app.log")}`,
    );
    throw error;
  } finally {
    process.off("SIGINT", interrupted).off("SIGTERM", interrupted);
    sandbox.close();
  }
}

/** A page that lives for seconds gains nothing from optimising compilers and drawing threads. */
const SHORT_LIVED = {
  JSC_useDFGJIT: "0",
  LP_NUM_THREADS: "0",
  MESA_SHADER_CACHE_DIR: path.join(ROOT, "target/shaders"),
};

/** A test that runs in a scene of its own. */
export function appTest(name, play, options) {
  const playCheaply = (parts) => {
    Object.assign(parts.sandbox.env, SHORT_LIVED);
    // With no graphics card, one spinner keeps a core busy.
    parts.sandbox.write(".config/gtk-3.0/settings.ini", "[Settings]\ngtk-enable-animations=0\n");
    return play(parts);
  };
  test(name, () => scene(name, playCheaply, options));
}
