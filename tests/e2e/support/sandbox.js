// A scratch home with an emptied environment, and the programs that are started in it.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Project } from "./project.js";

export const ROOT = path.resolve(import.meta.dirname, "../../..");
/** The folder that holds `autodev` and `autodev-desktop`. */
export const PROGRAMS = path.resolve(ROOT, process.env.AUTODEV_PROGRAMS ?? "target/debug");

export class Sandbox {
  #children = [];
  #projects = [];

  constructor() {
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "autodev-e2e-")));
    const folder = (name) =>
      fs.mkdirSync(path.join(this.root, name), { recursive: true, mode: 0o700 });
    this.home = folder("home");
    /** For what agents and tests leave outside a project. */
    this.scratch = folder("scratch");
    /** First on `PATH`, for fake programs. */
    this.bin = folder("bin");
    const tmp = folder("tmp");
    // No test may reach the machine's own buses, which can notify, inhibit and suspend.
    const noBus = `unix:path=${tmp}/no-bus`;
    this.env = {
      HOME: this.home,
      PATH: `${this.bin}:/usr/bin:/bin`,
      TMPDIR: tmp,
      XDG_RUNTIME_DIR: tmp,
      SCRATCH: this.scratch,
      TZ: "UTC",
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      DBUS_SESSION_BUS_ADDRESS: noBus,
      DBUS_SYSTEM_BUS_ADDRESS: noBus,
    };
    this.write(
      ".gitconfig",
      "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
    );
  }

  /** A repository with one commit, not yet trusted. */
  project(name = "orchard") {
    return this.adopt(path.join(this.home, name)).create();
  }

  /** A project that something else made, whose run is stopped with the sandbox. */
  adopt(folder) {
    const project = new Project(this, folder);
    this.#projects.push(project);
    return project;
  }

  /** Writes a file, and the folders that it needs. A relative path is in the home folder. */
  write(file, content, mode) {
    const target = path.resolve(this.home, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, content, { mode });
    return target;
  }

  /** A file's text, which is empty while there is no such file. */
  read(file) {
    const target = path.resolve(this.home, file);
    return fs.existsSync(target) ? fs.readFileSync(target, "utf8") : "";
  }

  /** Puts a shell script named `name` on `PATH`, or in `folder`. */
  program(name, script, folder = this.bin) {
    return this.write(path.join(folder, name), `#!/bin/sh\n${script}\n`, 0o755);
  }

  /** Lets a scripted agent that said `await NAME` go on. */
  release(name) {
    this.write(path.join(this.scratch, name), "");
  }

  /** The stdout of a program that must succeed. */
  ok(program, args, options) {
    return execFileSync(program, args, this.#options(options)).trimEnd();
  }

  /** The `status`, `stdout` and `stderr` of a program that may fail. */
  run(program, args, options) {
    return spawnSync(program, args, this.#options(options));
  }

  /** Starts a program in a process group of its own, which `end` or `close` kills. */
  start(program, args, options) {
    const child = spawn(program, args, {
      cwd: this.home,
      env: this.env,
      stdio: "ignore",
      detached: true,
      ...options,
    });
    this.#children.push(child);
    return child;
  }

  end(child) {
    if (!this.#children.includes(child)) return;
    this.#children = this.#children.filter((other) => other !== child);
    try {
      process.kill(-child.pid, "SIGTERM");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }

  close() {
    for (const project of this.#projects) project.stop();
    for (const child of this.#children.toReversed()) this.end(child);
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  #options(options) {
    const limits = { timeout: 120_000, maxBuffer: 64 << 20 };
    return {
      cwd: this.home,
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
      ...limits,
      ...options,
    };
  }
}
