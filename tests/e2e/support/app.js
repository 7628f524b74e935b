// The real app under WebDriver. Elements are found as a screen reader finds them: by role and name.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Builder, Key } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { eventually } from "./poll.js";
import { PROGRAMS } from "./sandbox.js";

export const DESKTOP = path.join(PROGRAMS, "autodev-desktop");
export const titleOf = (project) => (project ? `${project.name} — AutoDev` : "AutoDev");

const library = (file) => fs.readFileSync(createRequire(import.meta.url).resolve(file), "utf8");
const QUERIES = library("@testing-library/dom/dist/@testing-library/dom.umd.min.js");

export class App {
  #sandbox;
  #desktop;
  #server;
  #lastClick;

  /** Starts the app on `project`, or on its home window. */
  static async launch(
    sandbox,
    desktop,
    project,
    { theme = "light", program = DESKTOP, env = {} } = {},
  ) {
    const app = new App();
    app.#sandbox = sandbox;
    app.#desktop = desktop;
    const port = await findFreePort("127.0.0.1");
    const url = `http://127.0.0.1:${port}`;
    app.#server = sandbox.start("/usr/bin/WebKitWebDriver", [`--port=${port}`], {
      env: {
        ...sandbox.env,
        TAURI_WEBVIEW_AUTOMATION: "true",
        GTK_THEME: `Adwaita:${theme}`,
        ...env,
      },
    });
    await eventually("the WebDriver server", () => fetch(`${url}/status`));
    const pidFile = path.join(sandbox.scratch, "app.pid");
    const args = [
      "-c",
      'echo $$ > "$0"; exec "$@"',
      pidFile,
      program,
      ...(project ? [project.path] : []),
    ];
    const capabilities = {
      browserName: "wry",
      pageLoadStrategy: "none",
      "webkitgtk:browserOptions": { binary: "/bin/sh", args },
    };
    app.driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(url)
      .withCapabilities(capabilities)
      .build();
    await app.driver.manage().setTimeouts({ script: 120_000 });
    app.pid = Number(sandbox.read(pidFile));
    app.startedAt = fs.statSync(pidFile).mtimeMs;
    await app.switchTo(project);
    return app;
  }

  /** Directs all that follows at the window of `project`, or the home window, once it is open. */
  async switchTo(project) {
    this.title = titleOf(project);
    await eventually(`the page of "${this.title}"`, async () => {
      for (const handle of await this.driver.getAllWindowHandles()) {
        await this.driver.switchTo().window(handle);
        const shown = await this.evaluate(() => {
          const loaded = location.protocol === "tauri:" && document.readyState === "complete";
          return loaded && (new URLSearchParams(location.search).get("project") ?? "");
        });
        if (shown === (project?.path ?? "")) return true;
      }
    });
  }

  /** Runs a function in the page, and awaits what it returns. */
  evaluate(script, ...args) {
    return this.driver.executeScript(script, ...args);
  }

  /** Calls a command of the shell as the page does, and gives `{ value }` or `{ error }`. */
  invoke(command, args = {}) {
    const call = (command, args) =>
      window.__TAURI_INTERNALS__.invoke(command, args).then(
        (value) => ({ answer: { value } }),
        (error) => ({ answer: { error } }),
      );
    return this.evaluate(call, command, args).then(({ answer }) => answer);
  }

  /** The elements that have `role` now. `name` is the whole accessible name, or a pattern for it. */
  async all(role, name, within) {
    if (await this.evaluate(() => !window.TestingLibraryDom)) await this.evaluate(QUERIES);
    const query = (role, name, within) =>
      window.TestingLibraryDom.queryAllByRole(within ?? document.body, role, {
        name: name?.source ? new RegExp(name.source, name.flags) : (name ?? undefined),
      });
    const wanted = name instanceof RegExp ? { source: name.source, flags: name.flags } : name;
    return this.evaluate(query, role, wanted ?? null, within ?? null);
  }

  find(role, name, within) {
    return this.#use(role, name, within, (element) => element);
  }

  click(role, name, within) {
    return this.#use(role, name, within, async (element) => {
      assert.ok(await element.isEnabled(), "it is disabled");
      await this.evaluate((element) => element.scrollIntoView({ block: "center" }), element);
      await this.#letTheLastClickPass(element);
      await element.click();
    });
  }

  /** Double-clicks with the real pointer, so that the second click lands on whatever is there by then. */
  async doubleClick(role, name, within) {
    const element = await this.find(role, name, within);
    await this.evaluate((element) => element.scrollIntoView({ block: "center" }), element);
    await this.#letTheLastClickPass(element);
    await this.#desktop.doubleClick(this.title, await this.centreOf(element));
  }

  centreOf(element) {
    return this.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    }, element);
  }

  /** Two clicks in one place within half a second would be one double click. */
  async #letTheLastClickPass(element) {
    const [x, y] = await this.centreOf(element);
    const last = this.#lastClick;
    if (last && Math.hypot(x - last.x, y - last.y) < 40) {
      await eventually("the last click to pass", () => Date.now() - last.at > 700);
    }
    this.#lastClick = { x, y, at: Date.now() };
  }

  /** Waits until the text field `name` holds `text`. */
  holds(name, text) {
    return eventually(
      `"${text}" in ${name}`,
      async () => (await (await this.find("textbox", name)).getAttribute("value")) === text,
    );
  }

  /** Replaces what a field holds. */
  fill(role, name, text, within) {
    return this.#use(role, name, within, async (element) => {
      await this.evaluate((field) => [field.focus(), field.select()], element);
      await element.sendKeys(Key.BACK_SPACE, text);
    });
  }

  /** Picks from a `<select>` by the option's text. */
  choose(name, option) {
    return this.#use("combobox", name, null, (select) =>
      this.evaluate(
        (select, option) => {
          select.value = [...select.options].find(({ text }) => text.includes(option)).value;
          select.dispatchEvent(new Event("change", { bubbles: true }));
        },
        select,
        option,
      ),
    );
  }

  /** Confirms the open dialog with its button `name`, and waits until it has closed. */
  async confirm(name) {
    await this.click("button", name, await this.find("dialog"));
    await this.gone("dialog");
  }

  /** Waits until the header gives the run's status as `label`. */
  async showsStatus(label) {
    await this.shows(label, await this.find("status", "Run status"));
  }

  gone(role, name) {
    return eventually(
      `no ${role} ${name ?? ""}`,
      async () => (await this.all(role, name)).length === 0,
    );
  }

  /** What the page, or one element of it, shows now. */
  text(within) {
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count as shown
    return this.evaluate((within) => (within ?? document.body).innerText, within ?? null);
  }

  shows(wanted, within) {
    return eventually(`the text ${wanted}`, async () => {
      const text = await this.text(within);
      assert.ok(
        wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted),
        text.slice(0, 3000),
      );
      return true;
    });
  }

  /** Fails if axe finds a serious or critical fault in the page as it is. */
  async isAccessible() {
    if (await this.evaluate(() => !window.axe)) await this.evaluate(library("axe-core/axe.min.js"));
    await this.#settled();
    const faults = await this.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
        );
    });
    assert.deepEqual(faults, []);
  }

  /** Fails if the page gives a terminal's advice, for which it should have a control. */
  async namesNoCommand() {
    assert.doesNotMatch(await this.text(), /\bautodev [a-z]|\blimits\.[a-z]|\bnull\b/);
  }

  async resize(width, height) {
    await this.#desktop.resize(this.title, width, height);
    await eventually("the page to be resized", () =>
      this.evaluate((width) => innerWidth === width, width),
    );
  }

  /** Saves the page as a PNG, at `size` if one is given. */
  async screenshot(file, size) {
    if (size) await this.resize(...size);
    await eventually("a log's rows", () =>
      this.evaluate(() => document.querySelector("[role=log]")?.textContent !== ""),
    );
    await this.#settled();
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, await this.driver.takeScreenshot(), "base64");
  }

  get lives() {
    return /^\d+ \(.*\) [^Z]/.test(this.#sandbox.read(`/proc/${this.pid}/stat`));
  }

  /** Ends the app with its driver: a tray app outlives its WebDriver session. */
  async quit() {
    this.#sandbox.end(this.#server);
    await eventually("the app to end", () => !this.lives);
  }

  #settled() {
    return this.evaluate(async () => {
      const finite = document
        .getAnimations()
        .filter((one) => one.effect.getComputedTiming().endTime !== Infinity);
      await Promise.allSettled([document.fonts.ready, ...finite.map((one) => one.finished)]);
      await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
    });
  }

  /** Finds the element anew for each try, since React may replace it in between. */
  #use(role, name, within, action) {
    return eventually(`the ${role} ${name ?? ""}`, async () => {
      const [element] = await this.all(role, name, within);
      if (element) await action(element);
      return element;
    });
  }
}
