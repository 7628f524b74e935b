/** What people type into a field, as the value of a key. */

export function lines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Empty is no limit. What is no plain number stays text: the api knows each key's units. */
export function limit(text: string): number | string | null {
  const typed = text.trim();
  if (typed === "") return null;
  // "2,5" may mean two and a half, so only commas that group thousands are dropped.
  const plain = /^\d{1,3}(,\d{3})+(\.\d+)?$/.test(typed) ? typed.replaceAll(",", "") : typed;
  return Number.isFinite(Number(plain)) ? Number(plain) : typed;
}
