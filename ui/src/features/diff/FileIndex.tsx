import { FileDiff, FileMinus, FilePlus, Flag } from "lucide-react";
import { Virtuoso } from "react-virtuoso";
import type { FileChange } from "@/api/generated";
import { baseName } from "@/lib/format";
import { moveFocusWithArrows } from "@/lib/keys";

const icons = {
  added: <FilePlus className="size-3.5 text-good" />,
  modified: <FileDiff className="size-3.5 text-muted" />,
  deleted: <FileMinus className="size-3.5 text-bad" />,
};

export function FileIndex({ files, onPick }: { files: FileChange[]; onPick(index: number): void }) {
  return (
    <nav
      aria-label="Changed files"
      className="w-60 shrink-0 border-r py-2 max-lg:hidden"
      onKeyDown={moveFocusWithArrows("button")}
    >
      <Virtuoso
        data={files}
        fixedItemHeight={28}
        itemContent={(index, { path, status, flag }) => (
          <div className="px-2">
            <button
              type="button"
              title={path}
              tabIndex={index === 0 ? 0 : -1}
              onClick={() => onPick(index)}
              className="flex h-7 w-full items-center gap-2 rounded-md px-2 text-left -outline-offset-2 hover:bg-hover"
            >
              {flag ? (
                <Flag role="img" aria-label="Flagged" className="size-3.5 text-warn" />
              ) : (
                icons[status]
              )}
              <span className="truncate">
                {baseName(path)}{" "}
                <span className="ml-1 text-muted text-sm">
                  {path.slice(0, -baseName(path).length - 1)}
                </span>
              </span>
            </button>
          </div>
        )}
      />
    </nav>
  );
}
