import type { PullRequestPreview } from "@/api/generated";
import { Markdown } from "@/components/Markdown";

/** A pull request's body. Words in its table stay whole, or the results are cut to a few letters. */
export function Body({ preview: { body, template } }: { preview: PullRequestPreview }) {
  return (
    <div className="mt-2 overflow-x-auto [&_:is(th,td)]:wrap-break-word">
      <Markdown compact text={template ? `${body}\n\n${template}` : body} />
    </div>
  );
}
