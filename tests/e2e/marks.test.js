// The lines that no test holds, marked in the diff.

import assert from "node:assert/strict";
import { ready } from "./support/night.js";
import { phoneTest } from "./support/phone.js";
import { appTest } from "./support/scene.js";

const BUILDER = `[ $N = 1 ] && cat > shop.py <<'END'
def shipping(total, express):
    if total >= 50:
        return 0
    if express:
        return 12
    return 5
END
echo 'import shop; assert (shop.shipping(10, 0), shop.shipping(90, 0)) == (5, 0)' > test_shop.py
claim`;

function weaklyTested(project) {
  const checks = ["python3 -B test_shop.py"];
  return project.configure({ checks, proof: { mutationMinutes: 10 } }).runUntil("completed");
}

appTest("the keyboard steps from one marked line to the next", async ({ sandbox, launch }) => {
  const app = await launch(await weaklyTested(ready(sandbox, "shop", BUILDER)));
  await app.click("tab", "Changes");
  const stepper = await app.find("navigation", "Lines to read");
  await app.shows("Read these 2 lines of 7", stepper);
  for (const [key, place, reason] of [
    ["j", "1 of 2", ">= can become >"],
    ["j", "2 of 2", "This branch can throw"],
    ["k", "1 of 2", ">= can become >"],
  ]) {
    await app.driver.actions().sendKeys(key).perform();
    await app.shows(place, stepper);
    await app.shows(
      reason,
      await app.evaluate(() => document.querySelector("p[aria-current=true]")),
    );
  }
});

phoneTest("the phone leads from the report to the marked lines", async ({ project, phone }) => {
  await weaklyTested(project.agent("builder", BUILDER).goal("Charge for shipping.").trust());
  await phone.page.goto(project.json("serve", "--detach", "--port", "0").link);
  await phone.tap("orchard");
  await phone.sees("Read these 2 lines of 7");
  await phone.picture("lines-to-read");
  await phone.tap("Changes", "tab");
  await phone.tap("Next marked line");
  await phone.sees("This branch can throw");
  const marked = await phone.page.locator(".diff-marked .diff-code").allInnerTexts();
  assert.deepEqual(
    marked.map((line) => line.trim()),
    ["if total >= 50:", "return 12"],
  );
  await phone.picture("marks");
});
