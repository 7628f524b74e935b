import { invoke, isTauri } from "@tauri-apps/api/core";
import { getCurrentWebviewWindow } from "@tauri-apps/api/webviewWindow";
import type { ApiError, Change } from "./generated";
import type { Transport } from "./transport";

export const onDesktop = isTauri();

export const desktopTransport: Transport = {
  request: (name, project, argument) => invoke("api", { name, project, argument }),
  async listen(listener) {
    await getCurrentWebviewWindow().listen<Change>("change", ({ payload }) => listener(payload));
  },
};

/** Until the returned function is called, the window closes only once `mayClose` has agreed. */
export function guardClose(mayClose: () => Promise<boolean>): () => void {
  const listening = getCurrentWebviewWindow().onCloseRequested(async (request) => {
    if (!(await mayClose())) request.preventDefault();
  });
  return () => void listening.then((unlisten) => unlisten());
}

/** Tells of each file that is dropped on the window: where it was stored, or why it was not. */
export function onDropped(listener: (stored: { Ok: string } | { Err: ApiError }) => void) {
  const listening = getCurrentWebviewWindow().listen<Parameters<typeof listener>[0]>(
    "dropped",
    ({ payload }) => listener(payload),
  );
  return () => void listening.then((unlisten) => unlisten());
}

export interface AppInfo {
  version: string;
  /** Where the `autodev` program is. */
  program: string | null;
  problem: ApiError | null;
  startAtLogin: boolean;
  logPath: string;
}

/** What only the desktop shell can do. */
export const shell = {
  openProject: (path: string) => invoke<void>("open_project", { path }),
  openHome: () => invoke<void>("open_home"),
  pickFolder: () => invoke<string | null>("pick_folder"),
  openLink: (url: string) => invoke<void>("open_link", { url }),
  appInfo: () => invoke<AppInfo>("app_info"),
  setStartAtLogin: (on: boolean) => invoke<void>("set_start_at_login", { on }),
  appLog: () => invoke<string>("app_log"),
  logError: (message: string) => invoke<void>("log_error", { message }),
};
