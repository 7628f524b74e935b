// A repository with a team of scripted agents, driven through the real command line.

import fs from "node:fs";
import path from "node:path";
import { eventually } from "./poll.js";
import { PROGRAMS, ROOT } from "./sandbox.js";

export class Project {
  #sandbox;
  #config = { retry: { baseSeconds: 0.01 }, proof: { mutationMinutes: 0 }, providers: {} };

  constructor(sandbox, folder) {
    this.#sandbox = sandbox;
    this.path = folder;
    this.name = path.basename(folder);
    this.#config.sandbox = { writable: [sandbox.scratch] };
  }

  create() {
    this.write("README.md", "A project.\n");
    this.git("init", "-q");
    this.commit("Begin");
    return this;
  }

  commit(subject) {
    this.git("add", "--", ".", ":!.autodev");
    this.git("commit", "-qm", subject);
  }

  /** Sets top-level keys of the project's config. */
  configure(settings) {
    return this.write(
      ".autodev/config.json",
      JSON.stringify(Object.assign(this.#config, settings), null, 2),
    );
  }

  /** For a test whose agents or checks reach outside the project and the scratch folder. */
  unconfined() {
    return this.configure({ sandbox: { ...this.#config.sandbox, mode: "off" } });
  }

  /** Adds a participant that runs `script` in `sh` each turn, after the prelude that all tests share. */
  agent(id, script, frontMatter = "") {
    const prelude = fs.readFileSync(path.join(ROOT, "tests/agent-prelude.sh"), "utf8");
    const file = this.#sandbox.write(
      path.join(this.#sandbox.scratch, `${this.name}.${id}.sh`),
      prelude + script,
    );
    this.#config.providers[id] = { kind: "command", command: ["sh", file] };
    this.write(
      `.autodev/participants/${id}.md`,
      `---\nprovider: ${id}\n${frontMatter}\n---\nYou are the ${id}.\n`,
    );
    return this.configure({});
  }

  goal(text) {
    return this.write(".autodev/goal.md", `${text}\n`);
  }

  trust() {
    this.autodev("trust", "--yes");
    return this;
  }

  write(file, content) {
    this.#sandbox.write(path.resolve(this.path, file), content);
    return this;
  }

  read(file) {
    return this.#sandbox.read(path.resolve(this.path, file));
  }

  git(...args) {
    return this.#sandbox.ok("git", args, { cwd: this.path });
  }

  autodev(...args) {
    return this.#sandbox.ok(path.join(PROGRAMS, "autodev"), args, { cwd: this.path });
  }

  json(...args) {
    return JSON.parse(this.autodev(...args, "--json"));
  }

  /** A file in the project's machine folder. */
  stateFile(name) {
    return path.join(this.json("status").stateDir, name);
  }

  reaches(status) {
    return eventually(`${this.name} to be ${status}`, () => this.json("status").status === status);
  }

  /** Starts a run, and waits until it rests in `status`. */
  async runUntil(status) {
    this.autodev("start");
    await this.reaches(status);
    return this;
  }

  stop() {
    this.#sandbox.run(path.join(PROGRAMS, "autodev"), ["-C", this.path, "stop"]);
    this.#sandbox.run(path.join(PROGRAMS, "autodev"), ["-C", this.path, "task", "stop"]);
  }
}
