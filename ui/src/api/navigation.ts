import { onDesktop, shell } from "./desktop";

export async function openProject(path: string): Promise<void> {
  if (onDesktop) await shell.openProject(path);
  else location.assign(`/?${new URLSearchParams({ project: path })}`);
}

export async function openHome(): Promise<void> {
  if (onDesktop) await shell.openHome();
  else location.assign("/");
}

export async function openFolder(): Promise<void> {
  const path = await shell.pickFolder();
  if (path) await shell.openProject(path);
}
