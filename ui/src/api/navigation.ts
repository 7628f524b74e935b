import { onDesktop, shell } from "./desktop";

export async function openProject(path: string): Promise<void> {
  if (onDesktop) await shell.openProject(path);
  else location.assign(`/?${new URLSearchParams({ project: path })}`);
}

/** Shows a task's run, or its project again, in this very window. */
export function showInPlace(path: string, tab: string) {
  location.assign(`${location.pathname}?${new URLSearchParams({ project: path, tab })}`);
}

export function keepThroughReload(tab: string) {
  const address = new URL(location.href);
  address.searchParams.set("tab", tab);
  history.replaceState(history.state, "", address);
}

export async function openHome(): Promise<void> {
  if (onDesktop) await shell.openHome();
  else location.assign("/");
}

export async function openFolder(): Promise<void> {
  const path = await shell.pickFolder();
  if (path) await shell.openProject(path);
}
