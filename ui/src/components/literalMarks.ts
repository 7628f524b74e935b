/** Markdown plugins that keep `__init__.py` and `src/*.js` from being read as emphasis. */

interface Node {
  type: string;
  value?: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

const MARKED = ["emphasis", "strong", "delete"];

/** Whether the marks around `source[start..end]` stand apart from any name or path. */
function isMeant(source: string, start: number, end: number): boolean {
  const marked = source.slice(start, end);
  const touchesName =
    /[\w/.]$/.test(source.slice(Math.max(0, start - 1), start)) ||
    /^[./]?\w/.test(source.slice(end, end + 2));
  return !touchesName && !/^__\w+__$|^\*+[./]|^~[^~]/.test(marked);
}

function literalMarks(keep: typeof isMeant) {
  return () => (tree: Node, file: { value: unknown }) => {
    const source = String(file.value);
    const visit = (node: Node): Node[] => {
      const [first, last] = [node.children?.[0], node.children?.at(-1)];
      node.children = node.children?.flatMap(visit);
      const { start, end } = node.position ?? {};
      if (!MARKED.includes(node.type) || keep(source, start?.offset ?? 0, end?.offset ?? 0)) {
        return [node];
      }
      const text = (from?: number, to?: number) => ({
        type: "text",
        value: source.slice(from, to),
      });
      return [
        text(start?.offset, first?.position?.start.offset),
        ...(node.children ?? []),
        text(last?.position?.end.offset, end?.offset),
      ];
    };
    visit(tree);
  };
}

/** For agents, which write Markdown on purpose. */
export const marksInNames = literalMarks(isMeant);
/** For the user, who typed into a plain field. */
export const allMarks = literalMarks(() => false);
