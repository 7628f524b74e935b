import { memo, useState } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkGfm from "remark-gfm";
import { count } from "@/lib/format";
import { Boundary } from "./Boundary";
import { Button } from "./Button";
import { Verbatim } from "./Layout";
import { Link } from "./Link";
import { allMarks, marksInNames } from "./literalMarks";

const PREVIEW_CHARS = 4000;
/** Parsing more than this would freeze the window. */
const PARSED_CHARS = 30_000;

const forAgents = [remarkGfm, marksInNames, remarkBreaks];
const forUser = [remarkGfm, allMarks, remarkBreaks];
const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  // Loading an image would tell its host that the post was read, and whatever its address holds.
  img: ({ src, alt }) => <Link href={src}>[image{alt && `: ${alt}`}]</Link>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  h1: "h3",
  h2: "h3",
};

interface Props {
  text: string;
  /** The user typed it, so every `*`, `_` and `~` in it is shown. */
  typed?: boolean;
  /** At the size of the controls around it. */
  compact?: boolean;
}

/** Text from an agent or the user. HTML in it stays text, and nothing in it is fetched. */
export const Markdown = memo(function Markdown({ text, typed, compact }: Props) {
  const [whole, setWhole] = useState(false);
  const long = text.length > PREVIEW_CHARS;
  const shown = long && !whole ? `${text.slice(0, PREVIEW_CHARS)}…` : text;
  const plain = <Verbatim label="Whole text">{shown}</Verbatim>;
  return (
    <div className={compact ? "markdown text-base" : "markdown"}>
      {shown.length > PARSED_CHARS ? (
        plain
      ) : (
        <Boundary fallback={() => plain}>
          <ReactMarkdown remarkPlugins={typed ? forUser : forAgents} components={components}>
            {shown}
          </ReactMarkdown>
        </Boundary>
      )}
      {long && (
        <Button onClick={() => setWhole(!whole)} className="text-base">
          {whole ? "Show less" : `Show all ${count(text.length)} characters`}
        </Button>
      )}
    </div>
  );
});
