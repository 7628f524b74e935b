import { CircleDot } from "lucide-react";
import { useState } from "react";
import { onDesktop } from "@/api/desktop";
import type { OpenIssue } from "@/api/generated";
import { useAction, useRead } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Checkbox, Input } from "@/components/Fields";
import { Row, Rows, Verbatim } from "@/components/Layout";
import { Link } from "@/components/Link";
import { Loaded } from "@/components/States";
import { plural } from "@/lib/format";
import { matching, namedIssue } from "./issues";

interface ListProps {
  issues: OpenIssue[];
  chosen: string[];
  choose(issue: string, on: boolean): void;
}

function List({ issues, chosen, choose }: ListProps) {
  return (
    <Rows>
      {issues.map(({ number, url, title, labels, task }) => (
        <Row key={number}>
          <div className="min-w-0 grow wrap-anywhere">
            <Checkbox
              checked={task !== null || chosen.includes(String(number))}
              disabled={task !== null}
              onChange={(event) => choose(String(number), event.target.checked)}
            >
              {title}
            </Checkbox>
          </div>
          {task === null ? (
            labels.slice(0, 2).map((label) => <Badge key={label}>{label}</Badge>)
          ) : (
            <Badge tone="accent">Already a task</Badge>
          )}
          <Link href={url}>#{number}</Link>
        </Row>
      ))}
    </Rows>
  );
}

function IssueDialog({ onClose }: { onClose(): void }) {
  const query = useRead("openIssues", { label: null }, { once: true });
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<string[]>([]);
  const add = useAction("addIssues", { inline: true, refreshes: ["backlog"] });
  const choose = (issue: string, on: boolean) =>
    setChosen((now) => [...now.filter((other) => other !== issue), ...(on ? [issue] : [])]);

  if (add.data) {
    const { added, known, issues } = add.data;
    const twins =
      known.length > 0 ? ` The backlog already had ${plural(known.length, "issue")}.` : "";
    return (
      <Dialog
        title={`Added ${plural(added.length, "task")}`}
        description={`This is what the team will read. Strangers wrote it, so look it over.${twins}`}
        size="medium"
        onClose={onClose}
      >
        {issues.map(({ url, title, text }) => (
          <Verbatim key={url} label={title}>
            {text}
          </Verbatim>
        ))}
      </Dialog>
    );
  }
  return (
    <Dialog
      title="Add tasks from issues"
      description="Each is read once, as it stands now. These are the 100 most recent open ones."
      size="medium"
      onClose={onClose}
      error={add.error}
      confirm={{
        label: chosen.length > 0 ? `Add ${plural(chosen.length, "task")}` : "Add",
        disabled: chosen.length === 0,
        busy: add.isPending,
        run: () => add.mutate({ issues: chosen }),
      }}
    >
      <Input
        aria-label="Find issues"
        placeholder="A word, a label, a number or a URL"
        className="w-full"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Loaded query={query}>
        {(all) => {
          const issues = matching(all, search);
          const named = namedIssue(search);
          if (issues.length > 0) return <List issues={issues} chosen={chosen} choose={choose} />;
          if (!named)
            return (
              <p className="text-muted">
                No open issue {all.length > 0 ? "matches" : "was found"}.
              </p>
            );
          return (
            <Checkbox
              checked={chosen.includes(named)}
              onChange={(event) => choose(named, event.target.checked)}
            >
              Take the issue {named}
            </Checkbox>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

/** The dialog is a form of its own, so this must not stand inside another. */
export function FromIssues() {
  const [open, setOpen] = useState(false);
  if (!onDesktop) return null;
  return (
    <>
      <Button variant="ghost" icon={CircleDot} onClick={() => setOpen(true)}>
        Choose from the open issues
      </Button>
      {open && <IssueDialog onClose={() => setOpen(false)} />}
    </>
  );
}
