// Runs that have already happened, for the tests and the screenshots to look at.

import fs from "node:fs";

/** A trusted project whose one agent runs `script`, ready to start. */
export function ready(sandbox, name, script) {
  return sandbox.project(name).agent("builder", script).goal("Go.").trust();
}

/** A trusted project with no team yet, whose default team is one agent that runs `script`. */
export function newcomer(sandbox, script) {
  const project = sandbox.project().agent("builder", script);
  fs.mkdirSync(`${sandbox.home}/.autodev`, { recursive: true });
  fs.renameSync(`${project.path}/.autodev/participants`, `${sandbox.home}/.autodev/team`);
  return project.trust();
}

export const GATE = `tool request_gate '{"summary": "The new column needs a migration.", "command": "npm run migrate"}'`;
export const PROPOSAL = `tool propose_team '{"reason": "Nobody tests the export.", "add": [{"id": "tester", "role": "You write the tests."}]}'`;
export const RAISES_ITS_BUDGET = `sed -i 's/"maxCostUsd": 5$/"maxCostUsd": 500/' .autodev/config.json`;

const BUILDER = `
case $N in
  1) cat > src/csv.js <<'END'
export function toCsv(orders, columns) {
  const rows = orders.map((order) => columns.map((column) => order[column]));
  return [columns, ...rows].map((row) => row.join(",")).join("\\n");
}
END
     tool remember '{"text": "Totals are kept in cents; format them only at the edge."}'
     tool notice '{"text": "Should the export include cancelled orders? I left them out.", "options": ["Leave them out", "Include them"]}'
     post 'Add toCsv, with a header row\\n\\nIt takes the **columns** in order, so the page decides what is exported. Quoting is next.' ;;
  2) tool propose_done '{"summary": "Orders export as CSV from the orders page."}' ;;
  *) cat > src/csv.js <<'END'
const needsQuotes = /[",\\n]/;

function cell(value) {
  const text = String(value ?? "");
  return needsQuotes.test(text) ? '"' + text.replaceAll('"', '""') + '"' : text;
}

export function toCsv(orders, columns) {
  const rows = orders.map((order) => columns.map((column) => order[column]));
  return [columns, ...rows].map((row) => row.map(cell).join(",")).join("\\n");
}
END
     cat > tests/csv.test.js <<'END'
import assert from "node:assert/strict";
import { test } from "node:test";
import { toCsv } from "../src/csv.js";

test("a comma in a name is quoted", () => {
  assert.equal(toCsv([{ name: "Fig, dried" }], ["name"]), 'name\\n"Fig, dried"');
});
END
     tool propose_done '{"summary": "Quote cells that hold a comma, a quote or a line break"}' ;;
esac
echo '{"costUsd": 1.37, "inputTokens": 412000, "outputTokens": 9100}'`;

const AUDITOR = `
tool verdict '{"accept": true, "reason": "Cells are quoted as RFC 4180 asks, and no existing test was changed."}'
echo '{"costUsd": 0.42, "inputTokens": 96000, "outputTokens": 1200}'`;

/** A whole night: work, a notice, a claim that the checks refuse, the fixing, and an audit. */
export function completedNight(sandbox, name = "storefront") {
  const project = sandbox.project(name);
  project.write("src/orders.js", "export const orders = [];\n");
  project.write(
    "tests/check",
    'grep -q needsQuotes src/csv.js || { echo "not ok: commas are not quoted"; exit 1; }\n',
  );
  project.commit("List orders");
  project.agent("builder", BUILDER).agent("auditor", AUDITOR, "auditor: true\naccess: read");
  project.configure({ checks: ["sh tests/check"] }).trust();
  project.autodev("send", "Add CSV export to the orders page, with tests.");
  return project.runUntil("completed");
}

export const ALTERS_A_TEST = "The goal asks for figs in place of pears.";

/** A night that rightly alters a test, which stays a doubt. */
export function doubtfulNight(sandbox, name = "nursery") {
  const project = sandbox.project(name).write("trees.txt", "pear\n");
  project.write(
    "tests/check.sh",
    'grep -q pear trees.txt || { echo "not ok: no pear"; exit 1; }\n',
  );
  project.commit("Plant a pear");
  const claim = {
    summary: "The trees are figs. I could not move the old pear.",
    testChanges: ALTERS_A_TEST,
  };
  project.agent(
    "builder",
    `sed -i s/pear/fig/g trees.txt tests/check.sh; tool propose_done '${JSON.stringify(claim)}'`,
  );
  project.agent("auditor", "accept", "auditor: true").goal("Plant figs in place of pears.");
  return project
    .configure({ checks: ["sh tests/check.sh"] })
    .trust()
    .runUntil("completed");
}

/** One line of a `.jsonl` file, dated now. */
export const line = (record) => `${JSON.stringify({ ts: new Date(), ...record })}\n`;
