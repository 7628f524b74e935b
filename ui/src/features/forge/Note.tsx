import { Markdown } from "@/components/Markdown";
import { Prose } from "@/components/Prose";

/** What has become of a pull request. After its first paragraph comes what a program printed. */
export function Note({ text }: { text: string }) {
  const [cause = "", ...rest] = text.split("\n\n");
  return (
    <div className="min-w-0 grow space-y-2 wrap-anywhere">
      <p>
        <Prose>{cause}</Prose>
      </p>
      {rest.length > 0 && (
        <div className="max-h-48 overflow-y-auto">
          <Markdown compact text={rest.join("\n\n")} />
        </div>
      )}
    </div>
  );
}
