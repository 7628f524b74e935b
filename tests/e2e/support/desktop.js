// A private graphical session: a display, a session bus, a window manager and a notification daemon.

import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { eventually } from "./poll.js";

/** With no service folders, so that the bus starts none of the machine's portals or daemons. */
const busConfig = (socket) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

export class Desktop {
  #sandbox;

  constructor(sandbox) {
    this.#sandbox = sandbox;
  }

  static async start(sandbox, { notifications = true } = {}) {
    const desktop = new Desktop(sandbox);
    const config = sandbox.write(
      path.join(sandbox.root, "bus.conf"),
      busConfig(path.join(sandbox.root, "bus")),
    );
    const [display, bus] = await Promise.all([
      desktop.#firstLine("Xvfb", [
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1680x1200x24",
        "-nolisten",
        "tcp",
        "-noreset",
      ]),
      desktop.#firstLine("dbus-daemon", ["--config-file", config, "--nofork", "--print-address"]),
    ]);
    Object.assign(sandbox.env, {
      DISPLAY: `:${display}`,
      DBUS_SESSION_BUS_ADDRESS: bus,
      NO_AT_BRIDGE: "1",
    });
    sandbox.start("openbox", ["--sm-disable"]);
    await eventually("the window manager", () => desktop.#xdotool("get_num_desktops"));
    if (notifications) {
      sandbox.start("dunst", [
        "-config",
        sandbox.write("dunstrc", "[global]\nmarkup = full\n[all]\ntimeout = 0\n"),
      ]);
      await eventually("the notification daemon", () =>
        sandbox.ok("dunstctl", ["count", "displayed"]),
      );
    }
    return desktop;
  }

  /** The titles of the windows on screen, sorted. */
  titles() {
    const titleOf = (id) => this.#xdotool("getwindowname", id);
    return eventually("the windows' titles", () => this.#search("AutoDev$").map(titleOf).sort());
  }

  /** The id of the window titled `title`, once it is on screen. */
  window(title) {
    const exact = `^${title.replace(/[.*+?^$()[\]{}|\\]/g, "\\$&")}$`;
    return eventually(`the window "${title}"`, () => this.#search(exact)[0]);
  }

  async size(title) {
    const geometry = this.#xdotool("getwindowgeometry", await this.window(title));
    return /Geometry: (\d+)x(\d+)/.exec(geometry).slice(1).map(Number);
  }

  async resize(title, width, height) {
    const id = await this.window(title);
    await eventually(`"${title}" to be resized`, async () => {
      this.#xdotool("windowmove", id, "0", "0", "windowsize", id, `${width}`, `${height}`);
      return `${await this.size(title)}` === `${width},${height}`;
    });
  }

  /** Presses keys in a window, as a person would. */
  async press(title, ...keys) {
    this.#xdotool("windowactivate", "--sync", await this.window(title), "key", ...keys);
  }

  async doubleClick(title, [x, y]) {
    const id = await this.window(title);
    this.#xdotool(
      "mousemove",
      "--window",
      id,
      `${x}`,
      `${y}`,
      "click",
      "--repeat",
      "2",
      "--delay",
      "220",
      "1",
    );
  }

  /** Starts a program that has `file` on the clipboard, and a window from which it can be dragged. */
  async offerImage(file) {
    const program = path.join(this.#sandbox.scratch, "offer-image");
    const build = 'cc "$0" -o "$1" $(pkg-config --cflags --libs gtk+-3.0)';
    this.#sandbox.ok("sh", ["-c", build, path.join(import.meta.dirname, "offer-image.c"), program]);
    this.#sandbox.start(program, [file]);
    this.#xdotool("windowmove", "--sync", await this.window("Files"), "1500", "1050");
  }

  /** Drags the offered image to a point of a window, in steps, as a hand would. */
  async dropImage(title, [x, y]) {
    const [from, to] = [await this.window("Files"), await this.window(title)];
    const move = (id, x, y) => ["mousemove", "--window", id, `${x}`, `${y}`, "sleep", "0.3"];
    const steps = [
      [from, 20, 15],
      [from, 40, 15],
      [to, x - 20, y],
      [to, x - 10, y],
      [to, x, y],
    ];
    this.#xdotool(
      ...move(from, 8, 15),
      "mousedown",
      "1",
      ...steps.flatMap((step) => move(...step)),
      "mouseup",
      "1",
    );
  }

  async askToClose(title) {
    const id = await this.window(title);
    this.#sandbox.ok("wmctrl", ["-i", "-c", id]);
    return id;
  }

  async close(title) {
    const id = await this.askToClose(title);
    await eventually(`"${title}" to close`, () => !this.#search("AutoDev$").includes(id));
  }

  /** Answers the GTK picker that `open` brings up. By a bookmark, since typing races its completion. */
  async pickFolder(folder, open) {
    this.#sandbox.write(".config/gtk-3.0/bookmarks", `${pathToFileURL(folder)}\n`);
    await open();
    const title = "Open a project";
    const id = await this.window(title);
    const [width, height] = await this.size(title);
    const openButton = ["--window", id, `${width - 50}`, `${height - 25}`];
    await eventually("the picker to close", () => {
      if (this.#search(`^${title}$`).length === 0) return true;
      this.#xdotool("key", "alt+1", "sleep", "0.5", "mousemove", ...openButton, "click", "1");
    });
  }

  /** How many notifications are on screen. They stay until they are clicked or dismissed. */
  notificationCount() {
    return Number(this.#sandbox.ok("dunstctl", ["count", "displayed"]));
  }

  clickNotification() {
    this.#sandbox.ok("dunstctl", ["action", "0"]);
  }

  /** Dismisses every notification, and gives all that there have been, newest first. */
  dismissNotifications() {
    this.#sandbox.ok("dunstctl", ["close-all"]);
    const history = JSON.parse(this.#sandbox.ok("dunstctl", ["history"])).data[0];
    return history.map(({ summary, body }) => ({ title: summary.data, body: body.data }));
  }

  #search(pattern) {
    const found = this.#sandbox.run("xdotool", ["search", "--onlyvisible", "--name", pattern]);
    // It gives up when any window, such as a notification, goes away while it looks.
    if (found.stderr.includes("BadWindow")) throw new Error(found.stderr);
    return found.stdout.split("\n").filter(Boolean);
  }

  #xdotool(...args) {
    return this.#sandbox.ok("xdotool", args);
  }

  async #firstLine(program, args) {
    const child = this.#sandbox.start(program, args, { stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(child, "exit").then(([code]) =>
      Promise.reject(new Error(`${program} exited with ${code}`)),
    );
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
    return line;
  }
}
