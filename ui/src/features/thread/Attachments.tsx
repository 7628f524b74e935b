import { ImageOff } from "lucide-react";
import { useState } from "react";
import type { Post } from "@/api/generated";
import { useRead } from "@/api/queries";
import { Dialog } from "@/components/Dialog";
import { baseName } from "@/lib/format";

const frame = "size-20 overflow-hidden rounded-md border bg-sunken";

/** The paths are in the text for the agents. A person sees the images. */
export function withoutImagePaths({ text, attachments = [] }: Post): string {
  return attachments.reduce((rest, path) => rest.replace(`Attached image: ${path}`, ""), text);
}

/** A stored image, small. A click shows it large. */
export function Thumbnail({ path, run }: { path: string; run?: string }) {
  const { data, error } = useRead("attachment", { path, run });
  const [large, setLarge] = useState(false);
  if (!data) {
    return (
      <span title={error?.message} className={`${frame} grid place-items-center text-muted`}>
        {error && <ImageOff role="img" aria-label={error.message} />}
      </span>
    );
  }
  const source = `data:${data.mimeType};base64,${data.base64}`;
  return (
    <>
      <button type="button" className={frame} onClick={() => setLarge(true)}>
        <img src={source} alt={`Attached: ${baseName(path)}`} className="size-full object-cover" />
      </button>
      {large && (
        <Dialog size="wide" title={baseName(path)} onClose={() => setLarge(false)}>
          <img src={source} alt="" className="mx-auto rounded-md" />
        </Dialog>
      )}
    </>
  );
}

/** `run`: the past run that they belong to. */
export function Attachments({ paths, run }: { paths: string[]; run?: string }) {
  if (paths.length === 0) return null;
  return (
    <div className="mt-2 flex flex-wrap gap-2">
      {paths.map((path) => (
        <Thumbnail key={path} path={path} run={run} />
      ))}
    </div>
  );
}
