import type { OpenIssue } from "@/api/generated";

/** The number or the URL that `search` is, if it is one. */
export function namedIssue(search: string): string | undefined {
  return /^#?(\d+|https?:\/\/\S+)$/.exec(search.trim())?.[1];
}

/** The issue that `search` names, or those that have each of its words in a title or a label. */
export function matching(issues: OpenIssue[], search: string): OpenIssue[] {
  const named = namedIssue(search);
  if (named) return issues.filter(({ number, url }) => [String(number), url].includes(named));
  const words = search.toLowerCase().split(/\s+/);
  return issues.filter(({ title, labels }) => {
    const text = [title, ...labels].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
