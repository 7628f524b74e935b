// Chromium at the size of a phone, and the server that it pairs with.

import path from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { ROOT, Sandbox } from "./sandbox.js";

const SCREEN = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2 };

class Phone {
  /** What the page threw, or was stopped from doing by its content security policy. */
  faults = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(Number(process.env.AUTODEV_E2E_DEADLINE ?? 90) * 1000);
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => {
      if (line.text().includes("Content Security Policy")) this.faults.push(line.text());
    });
    page.on("response", (answer) => {
      if ([403, 404].includes(answer.status())) this.faults.push(`refused: ${answer.url()}`);
    });
  }

  tap(name, role = "button") {
    return this.page.getByRole(role, { name }).tap();
  }

  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Pictures the screen, light and dark, in `target/screenshots/`. Nothing may stick out sideways. */
  async picture(name) {
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme });
      const file = path.join(ROOT, "target/screenshots", `phone-${name}-${colorScheme}.png`);
      await this.page.screenshot({ path: file, animations: "disabled", caret: "initial" });
    }
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    if (width > SCREEN.viewport.width) this.faults.push(`${name} is ${width} pixels wide`);
  }
}

/** A test that is given a `sandbox`, a `project` and a `phone`. Any fault of the page fails it. */
export function phoneTest(name, play) {
  test(name, async (t) => {
    const sandbox = new Sandbox();
    const project = sandbox.project();
    t.after(() => {
      project.autodev("serve", "--stop");
      sandbox.close();
    });
    const browser = await chromium.launch({
      executablePath: sandbox.ok("sh", [
        "-c",
        "command -v chromium || command -v chromium-browser",
      ]),
      args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
      env: sandbox.env,
    });
    const phone = new Phone(await browser.newPage({ ...SCREEN, isMobile: true, hasTouch: true }));
    try {
      await play({ sandbox, project, phone });
      if (phone.faults.length > 0) throw new Error(phone.faults.join("\n"));
    } catch (error) {
      await phone.picture("failure");
      throw error;
    } finally {
      await browser.close();
    }
  });
}
