import type { Diff, FileChange } from "@/api/generated";

export interface ShownFile extends FileChange {
  /** It was renamed from this path. */
  oldPath?: string;
}

/** The files of a diff, in which a rename is one file and not two. */
export function shownFiles({ files, renames }: Pick<Diff, "files" | "renames">): ShownFile[] {
  const moved = new Map(renames.map((rename) => [rename.path, rename]));
  // A test that is renamed to no test is a test gone, and must not be folded away.
  const tests = new Set(files.filter(({ isTest }) => isTest).map(({ path }) => path));
  for (const { path, oldPath } of renames)
    if (tests.has(oldPath) && !tests.has(path)) moved.delete(path);
  const old = new Set([...moved.values()].map(({ oldPath }) => oldPath));
  return files
    .filter(({ path }) => !old.has(path))
    .map((file) =>
      moved.has(file.path) ? { ...file, ...moved.get(file.path), status: "modified" } : file,
    );
}

export function modeChange([before, after]: [string, string]): string {
  if (after === "120000") return "It is now a symbolic link.";
  if (before === "120000") return "It is no longer a symbolic link.";
  if (after === "100755") return "It is now executable.";
  return before === "100755"
    ? "It is no longer executable."
    : `Its mode went from ${before} to ${after}.`;
}
