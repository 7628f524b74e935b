import { createStore } from "@/lib/store";
import type { ApiError } from "./generated";
import { keepOpen } from "./socket";
import type { Transport } from "./transport";

const TOKEN_KEY = "autodev.token";

export const connection = createStore<"online" | "offline" | "unpaired" | "refused">("online");

const unreachable: ApiError = {
  kind: "system",
  message: "AutoDev cannot be reached.",
  hint: "Check that the computer is awake and still serving this page.",
};

/** Keeps the token in a pairing link's fragment, and answers whether there was one. */
export function pair(link: string): boolean {
  const token = new URLSearchParams(link.split("#")[1]).get("token");
  if (!token || !/^[\w-]+$/.test(token)) return false;
  localStorage.setItem(TOKEN_KEY, token);
  return true;
}

export const phoneTransport: Transport = {
  async request(name, project, argument) {
    const response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: {
        Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}`,
        "Content-Type": "application/json",
      },
      body: JSON.stringify({ project, argument }),
    }).catch(() => Promise.reject(unreachable));
    if (response.status === 401) connection.set("refused");
    // A tunnel whose other end is down answers with a page of its own.
    const body = await response.json().catch(() => Promise.reject(unreachable));
    if (!response.ok) throw body;
    return body;
  },

  async listen(listener) {
    const linked = location.hash !== "";
    if (pair(location.href)) history.replaceState(null, "", location.pathname + location.search);
    addEventListener("hashchange", () => pair(location.href) && location.reload());
    const token = localStorage.getItem(TOKEN_KEY);
    if (!token) return connection.set(linked ? "refused" : "unpaired");

    const address = `${location.origin.replace("http", "ws")}/api/live`;
    const reconnect = keepOpen(() => new WebSocket(address, ["autodev", token]), {
      opened() {
        connection.set("online");
        listener(null);
      },
      message: (text) => listener(JSON.parse(text)),
      closed() {
        if (connection.get() === "refused") return false;
        connection.set("offline");
        // A socket does not say why it was refused; a request learns whether the token still holds.
        phoneTransport.request("workspaces", null, null).catch(() => {});
        return true;
      },
    });
    // A phone that slept keeps a socket that looks open and hears nothing.
    document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  },
};
