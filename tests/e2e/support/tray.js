// The tray as a desktop's panel sees it: over D-Bus. It needs no panel.

import path from "node:path";
import { eventually } from "./poll.js";
import { ROOT } from "./sandbox.js";

const ITEM = "/org/ayatana/NotificationItem/tray_icon_tray_app_autodev";
const MENU = [`${ITEM}/Menu`, "com.canonical.dbusmenu"];

export class Tray {
  #sandbox;
  #connection;

  /** The tray of the process `pid`, once it has one. */
  static async of(sandbox, pid) {
    const tray = new Tray();
    tray.#sandbox = sandbox;
    const peers = () => JSON.parse(tray.#busctl("list", "--unique"));
    // The app has several connections, and only one of them answers for the tray.
    const answers = ({ name }) =>
      sandbox.run("busctl", [
        "--user",
        "--timeout=2",
        "call",
        name,
        ...MENU,
        "AboutToShow",
        "i",
        "0",
      ]).status === 0;
    const peer = await eventually("the tray", () =>
      peers()
        .filter((peer) => peer.pid === pid)
        .find(answers),
    );
    tray.#connection = peer.name;
    return tray;
  }

  /** Waits until the icon is the picture `icons/tray/<name>.png`. */
  showsIcon(name) {
    const pixels = (file) => this.#sandbox.ok("identify", ["-format", "%#", file]);
    const property = (name) =>
      JSON.parse(
        this.#busctl("get-property", this.#connection, ITEM, "org.kde.StatusNotifierItem", name),
      ).data;
    const wanted = pixels(path.join(ROOT, `icons/tray/${name}.png`));
    const shown = () => pixels(path.join(property("IconThemePath"), `${property("IconName")}.png`));
    return eventually(`the ${name} icon`, () => shown() === wanted);
  }

  /** Waits for the item that `labels` lead to, from the top of the menu down. */
  item(...labels) {
    return eventually(`the tray item ${labels.join(" > ")}`, () => this.#find(labels));
  }

  async click(...labels) {
    const [id] = await this.item(...labels);
    // Not awaited: the app may quit before it answers.
    this.#busctl(
      "--expect-reply=no",
      "call",
      this.#connection,
      ...MENU,
      "Event",
      "isvu",
      `${id}`,
      "clicked",
      "i",
      "0",
      "0",
    );
  }

  #find(labels) {
    const layout = this.#busctl(
      "call",
      "--",
      this.#connection,
      ...MENU,
      "GetLayout",
      "iias",
      "0",
      "-1",
      "0",
    );
    const child = ([, , children], label) =>
      children.map(({ data }) => data).find(([, properties]) => properties.label?.data === label);
    return labels.reduce(child, JSON.parse(layout).data[1]);
  }

  #busctl(...args) {
    return this.#sandbox.ok("busctl", ["--user", "--json=short", ...args]);
  }
}
