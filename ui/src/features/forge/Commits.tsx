import type { PushedCommit } from "@/api/generated";
import { plural } from "@/lib/format";

/** All that a push would send. */
export function Commits({ commits }: { commits: PushedCommit[] }) {
  if (commits.length === 0) return <p className="text-muted">There is no new commit to push.</p>;
  return (
    <section aria-label="Commits to push">
      <p className="text-muted">{plural(commits.length, "commit")} will be pushed:</p>
      <ul className="max-h-32 list-inside list-disc overflow-y-auto wrap-anywhere">
        {commits.map(({ id, subject }, place) => (
          <li key={id ?? place}>
            {subject} {id && <code className="text-muted text-sm">{id.slice(0, 10)}</code>}
          </li>
        ))}
      </ul>
    </section>
  );
}
