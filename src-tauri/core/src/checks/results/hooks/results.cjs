// Reports each test of node:test, jest, mocha and vitest to AutoDev. The user's reporters stay.
"use strict";
const { existsSync, openSync, readFileSync, writeFileSync, writeSync } = require("node:fs");
const path = require("node:path");

const { env, argv } = process;
const inbox = env.AUTODEV_RESULTS;
const modes = (env.AUTODEV_RESULTS_MODE || "").split(" ");
const program = path.basename(argv[1] || "").replace(/\.[cm]?js$/, "");
const exit = process.exit.bind(process);
const relative = (file) =>
  file ? path.relative(env.AUTODEV_RESULTS_ROOT, file).split(path.sep).join("/") : "";
const LINTERS = ["biome", "eslint", "oxlint", "prettier", "standard", "tsd", "xo"];

function chosenFiles() {
  const list = path.join(inbox, "only.json");
  const files = existsSync(list)
    ? JSON.parse(readFileSync(list, "utf8")).map(([, file]) => file)
    : [];
  return files.includes("")
    ? []
    : [...new Set(files)].map((file) => path.resolve(env.AUTODEV_RESULTS_ROOT, file));
}

/** One run of a runner. */
function begin() {
  delete env.AUTODEV_RESULTS;
  env.NODE_OPTIONS = (env.NODE_OPTIONS || "").replace(env.AUTODEV_RESULTS_PRELOAD, "").trim();
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  const name = `${process.pid}-${process.hrtime().join("")}.jsonl`;
  const descriptor = openSync(path.join(inbox, name), "a");
  const { stringify } = JSON;
  let [lines, failures] = [[], 0];
  const flush = () => writeSync(descriptor, lines.splice(0).join(""));
  return {
    add(outcome, file, titles) {
      lines.push(`${stringify([outcome, [file, ...titles].filter(Boolean).join(" > "), file])}\n`);
      const failed = outcome === "failed" || outcome === "broken";
      if (failed || lines.length >= 200) flush();
      if (failed && modes.includes("first")) {
        writeFileSync(path.join(inbox, "failed"), "");
        exit(1);
      }
      if (failed && failures++ === 0 && modes.includes("lenient")) exitWithZero();
    },
    end() {
      lines.push("end\n");
      flush();
    },
  };
}

function exitWithZero() {
  writeFileSync(path.join(inbox, "went-on"), "");
  // Runners set their code in a listener of their own, so this comes after all of those.
  const { emit } = process;
  process.emit = function (name, ...rest) {
    const heard = emit.call(this, name, ...rest);
    if (name === "exit") process.exitCode = 0;
    return heard;
  };
}

/** Its reporters read one stream. A reporter by flag would change what the user's own do. */
function joinNodeTest() {
  const isChild = Boolean(env.NODE_TEST_CONTEXT);
  const flags = `${process.execArgv.join(" ")} ${env.NODE_OPTIONS}`;
  if (!isChild && process.execArgv.includes("--test") && !/isolation[= ]none/.test(flags)) return;
  const titles = [];
  let [report, stream, failed] = [];
  if (isChild) {
    const chosen = chosenFiles();
    if (existsSync(path.join(inbox, "failed")) || (chosen.length && !chosen.includes(argv[1])))
      exit(0);
    process.on("exit", (code) => {
      if (!code || failed) return;
      report = report || begin();
      report.add("broken", relative(argv[1]), []);
      report.end();
    });
  }
  const hear = (type, data) => {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:plan" && data.nesting === 0) report.end();
    if (type !== "test:pass" && type !== "test:fail") return;
    const { type: kind, error } = data.details || {};
    const isSkipped = data.skip !== undefined || data.todo !== undefined;
    let outcome = isSkipped ? "skipped" : type === "test:pass" ? "passed" : "failed";
    failed = failed || outcome === "failed";
    // The process that started this one counts no failure that is marked so.
    if (outcome === "failed" && modes.includes("lenient")) data.todo = "known failure";
    if (kind === "suite") {
      if (outcome !== "failed" || error.failureType === "subtestsFailed") return;
      outcome = "broken";
    }
    const file = isChild ? argv[1] : (data.file || argv[1] || "").replace(/^file:\/\//, "");
    report.add(outcome, relative(file), [...titles.slice(0, data.nesting), data.name]);
  };
  const readable = require("node:stream").Readable.prototype;
  Object.defineProperty(readable, "emit", {
    configurable: true,
    writable: true,
    value: function emit(...event) {
      if (
        !stream &&
        env.AUTODEV_RESULTS &&
        this.constructor.name === "TestsStream" &&
        /^test:/.test(String(event[0]))
      ) {
        [stream, report] = [this, begin()];
      }
      if (this === stream) hear(...event);
      return Object.getPrototypeOf(readable).emit.apply(this, event);
    },
  });
}

/** Every version of jest adds up its files' results through this one module. */
function joinJest(module) {
  let report;
  return {
    ...module,
    __esModule: true,
    makeEmptyAggregatedTestResult() {
      if (!report && env.AUTODEV_RESULTS) report = begin();
      return module.makeEmptyAggregatedTestResult();
    },
    addResult(all, result) {
      module.addResult(all, result);
      if (!report) return;
      const file = relative(result.testFilePath);
      for (const { status, ancestorTitles, title } of result.testResults) {
        report.add(status === "passed" || status === "failed" ? status : "skipped", file, [
          ...ancestorTitles,
          title,
        ]);
      }
      if (result.testExecError) report.add("broken", file, []);
      if (all.testResults.length >= all.numTotalTestSuites) report.end();
    },
  };
}

function joinMocha(Runner) {
  const { run } = Runner.prototype;
  Runner.prototype.run = function (...given) {
    if (env.AUTODEV_RESULTS) {
      const report = begin();
      const record = (outcome) => (test) =>
        report.add(
          test.type === "hook" ? "broken" : outcome,
          relative(test.file),
          test.titlePath(),
        );
      this.on("pass", record("passed"))
        .on("fail", record("failed"))
        .on("pending", record("skipped"));
      this.prependListener("end", report.end);
    }
    return run.apply(this, given);
  };
}

function joinVitest() {
  globalThis[Symbol.for("autodev.vitest")] = (vitest) => {
    let report = begin();
    const visit = (task, file, titles) => {
      const state = task.result?.state;
      if (!task.tasks) {
        return report.add(
          state === "pass" ? "passed" : state === "fail" ? "failed" : "skipped",
          file,
          titles,
        );
      }
      for (const part of task.tasks) visit(part, file, [...titles, part.name]);
      if (state === "fail" && (task.result.errors || []).length) report.add("broken", file, titles);
    };
    const finish = () => {
      if (!report) return;
      for (const file of vitest.state.getFiles()) visit(file, relative(file.filepath), []);
      if (vitest.state.getUnhandledErrors().length)
        report.add("broken", "", ["an unhandled error"]);
      report.end();
      report = undefined;
    };
    return { onFinished: finish, onTestRunEnd: finish };
  };
  const has = (flag) => argv.some((word) => word.startsWith(flag));
  // A reporter on the command line replaces those of the config, so those are named again.
  const names = ["vitest", "vite"].flatMap((name) =>
    ["ts", "mts", "js", "mjs"].map((end) => `${name}.config.${end}`),
  );
  const config = names.filter((name) => existsSync(name)).map((name) => readFileSync(name, "utf8"));
  const listed = (/\breporters\s*:\s*(\[[^\n]*\]|\[[^\]]*\]|\S+)/.exec(config[0] || "") || [""])[0];
  const own = listed.match(/\b(default|verbose|dot|json|junit|tap-flat|tap|html)(?=['"])/g) || [
    "default",
  ];
  const reporters = [
    ...(has("--reporter") ? [] : new Set(own)),
    path.join(__dirname, "vitest.mjs"),
  ];
  const more = [...chosenFiles(), ...reporters.map((name) => `--reporter=${name}`)];
  if (modes.includes("first") && !has("--bail")) more.push("--bail=1");
  argv.splice(argv[2] === "run" ? 3 : 2, 0, ...more);
}

if (inbox && require("node:worker_threads").isMainThread) {
  const lints = LINTERS.includes(program) || (program === "tsc" && argv.includes("--noEmit"));
  if (lints && modes.includes("quick")) exit(0);
  const otherVerbs = [
    "bench",
    "list",
    "init",
    "related",
    "typecheck",
    "watch",
    "dev",
    "--version",
    "-v",
    "--help",
  ];
  if (program === "vitest" && !otherVerbs.includes(argv[2])) joinVitest();
  if (program === "jest")
    argv.splice(2, 0, ...chosenFiles().map((file) => file.replace(/[^\w/]/g, "\\$&")));
  joinNodeTest();
  const Module = require("node:module");
  const [load, joined] = [Module._load, new Map()];
  Module._load = function (request, ...rest) {
    const module = load.call(this, request, ...rest);
    if (request === "@jest/test-result" && module.addResult) {
      if (!joined.has(module)) joined.set(module, joinJest(module));
      return joined.get(module);
    }
    const Runner = /runner(\.c?js)?$/.test(request) && module && (module.Runner || module);
    if (Runner?.prototype?.hookUp && !joined.has(Runner)) {
      joined.set(Runner, joinMocha(Runner));
    }
    return module;
  };
}
