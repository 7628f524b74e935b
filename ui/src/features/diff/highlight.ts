import { type HunkData, markEdits, tokenize } from "react-diff-view";
import { refractor } from "refractor";
import jsx from "refractor/jsx";
import toml from "refractor/toml";
import tsx from "refractor/tsx";

for (const language of [jsx, toml, tsx]) refractor.register(language);

/** Highlighting more than this would make scrolling stall. */
const HIGHLIGHTED_CHARS = 120_000;

/** Extensions that are not also the name or an alias of their language. */
const languages: Record<string, string> = {
  cc: "cpp",
  cjs: "javascript",
  h: "c",
  hpp: "cpp",
  mjs: "javascript",
  pl: "perl",
  rs: "rust",
};

// The diff component expects the children of the tree, as older versions of refractor gave them.
const highlighter = {
  highlight: (text: string, language: string) => refractor.highlight(text, language).children,
};

/** Syntax colours, and the words that changed within each line. */
export function highlight(path: string, hunks: HunkData[], chars: number) {
  if (chars > HIGHLIGHTED_CHARS) return undefined;
  const extension = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const language = languages[extension] ?? extension;
  const enhancers = [markEdits(hunks, { type: "block" })];
  return refractor.registered(language)
    ? tokenize(hunks, { highlight: true, refractor: highlighter, language, enhancers })
    : tokenize(hunks, { enhancers });
}
