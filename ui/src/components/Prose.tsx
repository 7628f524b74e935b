/** A message of AutoDev's own, in which backticks mark commands and keys. All of it stays text. */
export function Prose({ children }: { children: string }) {
  return children.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded-sm bg-ink/6 px-1 font-normal text-[0.92em]">
        {part}
      </code>
    ),
  );
}
