// Backlogs for the tests and the screenshots.

import { eventually } from "./poll.js";

/** Each task does what its id calls for, and any other writes a file and is done. */
const BUILDER = `
done_with() { seq "$2" > "$1"; claim; }
case $AUTODEV_TASK in
  planner*) tool propose_tasks '{"checks": ["test -e sign-up-form.txt"], "tasks": [
    {"id": "accounts", "title": "Store accounts", "text": "A table with a unique email and a password hash."},
    {"title": "Sign-up form", "text": "Validate on the server, and show each error by its field.", "after": ["accounts"]},
    {"title": "Send a welcome email", "after": ["accounts"], "checks": ["test -e accounts.txt"]}]}';;
  move-payments*) if grep -q "sandbox key" .autodev/goal.md; then done_with payments.txt 12; else
    tool give_up '{"reason": "The new API needs a merchant key, and the repository has none. I would have had to fake the test."}'; fi;;
  upgrade*) echo "Running the test suite"; await finish; done_with upgrade.txt 9;;
  rename*) echo "$AUTODEV_TASK" > README.md; claim;;
  *) done_with "$AUTODEV_TASK.txt" $((\${#AUTODEV_TASK} * 3));;
esac
echo "{\\"costUsd\\": 1.\${#AUTODEV_TASK}}"`;

/** A trusted project with a team for tasks, and no task yet. */
export function shop(sandbox, name = "storefront") {
  const project = sandbox.project(name).agent("builder", BUILDER);
  project.agent("auditor", `accept; echo '{"costUsd": 0.3}'`, "auditor: true\naccess: read");
  return project.configure({ checks: ["test -s README.md"], backlog: { lanes: 2 } }).trust();
}

export function addList(project, titles) {
  project.write(".autodev/list.md", titles.map((title) => `- ${title}\n`).join(""));
  return project.autodev("task", "add", "--from", ".autodev/list.md").trim().split("\n");
}

/** Waits until the backlog has these counts, such as `{ completed: 2 }`. */
export function counts(project, wanted) {
  return eventually(`the tasks to be ${JSON.stringify(wanted)}`, () => {
    const { counts } = project.json("task", "report");
    return Object.entries(wanted).every(([status, count]) => counts[status] === count);
  });
}

/** Eight tasks late in the night: four proved, one given up, one at work and two that wait. */
export async function morning(sandbox, name) {
  const project = shop(sandbox, name);
  const [, , payments, , , upgrade] = addList(project, [
    "Add CSV export to the orders page",
    "Fix the flaky login test",
    "Move payments to the new API",
    "Show stock levels on product cards",
    "Cache the category tree",
    "Upgrade to React 19",
  ]);
  project.autodev("task", "add", "Refund through the new payments API", "--after", payments);
  project.autodev("task", "add", "Drop the `forwardRef` wrappers", "--after", upgrade);
  project.autodev("task", "start");
  await counts(project, { completed: 4, needsYou: 1, running: 1 });
  return project;
}
