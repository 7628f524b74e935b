//! GitHub, through `gh` 2.23 or later.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::address::Address;
use super::program::{Cli, Reply, encoded, if_available};
use super::{Forge, Issue, OpenIssue, RECENT_ISSUES};
use crate::model::forge::{Check, Comment, Contents, RemotePullRequest};
use crate::model::{Ci, Error, ErrorKind, PullRequestState, Result};

/// Stands before the title in a repository whose plan has no draft pull requests.
const DRAFT_MARK: &str = "[Draft] ";

/// Only GraphQL says which threads are resolved.
const THREADS: &str =
    "query ReviewThreads($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $endCursor) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved comments(first: 100) { nodes { databaseId } } }
    }
  } }
}";

pub struct GitHub {
    pub cli: Cli,
    pub address: Address,
    pub fork: Option<String>,
}

impl GitHub {
    fn repo(&self) -> String {
        match self.address.host.as_str() {
            "github.com" if std::env::var_os("GH_HOST").is_none() => self.address.path.clone(),
            host => format!("{host}/{}", self.address.path),
        }
    }

    fn route(&self, rest: &str) -> String {
        format!("repos/{}/{rest}", self.address.path)
    }

    fn api<'a>(&'a self, arguments: &[&'a str]) -> Vec<&'a str> {
        [&["api"], arguments, &["--hostname", &self.address.host]].concat()
    }

    fn fork_owner(&self) -> Option<&str> {
        self.fork.as_ref()?.split('/').next()
    }

    /// A member or a collaborator may have no more than the right to read. Only those who may
    /// push can ask which, so for other users the association has to do.
    fn may_write(
        &self,
        known: &mut BTreeMap<String, bool>,
        login: &str,
        association: &str,
    ) -> Result<bool> {
        if !matches!(association, "MEMBER" | "COLLABORATOR") {
            return Ok(association == "OWNER");
        }
        if let Some(answer) = known.get(login) {
            return Ok(*answer);
        }
        let route = self.route(&format!("collaborators/{}/permission", encoded(login)));
        let answer = match self.cli.object(&self.api(&[&route])) {
            Ok(reply) => !matches!(&*reply.text("/permission"), "read" | "none"),
            Err(error) if error.kind == ErrorKind::Busy => return Err(error),
            Err(_) => true,
        };
        known.insert(login.to_owned(), answer);
        Ok(answer)
    }

    /// The ids of the comments in resolved threads.
    fn resolved(&self, number: u64) -> Result<BTreeSet<u64>> {
        let (owner, name) = self.address.path.split_once('/').unwrap_or_default();
        let (owner, name) = (format!("owner={owner}"), format!("name={name}"));
        let (query, number) = (format!("query={THREADS}"), format!("number={number}"));
        let call =
            ["graphql", "--paginate", "-f", &query, "-f", &owner, "-f", &name, "-F", &number];
        let pages = if_available(self.cli.list(&self.api(&call)))?.unwrap_or_default();
        let threads = pages
            .iter()
            .flat_map(|it| it.items("/data/repository/pullRequest/reviewThreads/nodes"));
        let resolved = threads.filter(|thread| thread["isResolved"] == true);
        let comments = resolved.flat_map(|thread| thread.items("/comments/nodes"));
        Ok(comments.map(|comment| comment.number("/databaseId")).collect())
    }

    /// Whether `later` is `earlier` run again. A workflow that both a push and the pull request
    /// set off has two checks of each name, and neither speaks for the other.
    fn replaces(&self, later: &Value, earlier: &Value) -> Result<bool> {
        let kind = |run: &Value| {
            let service = url_of(run).split('/').nth(2).map(str::to_owned);
            (run.text("/workflowName"), name_of(run), service)
        };
        let started = later.text("/startedAt");
        if kind(later) != kind(earlier) || started <= earlier.text("/startedAt") {
            return Ok(false);
        }
        match (run_and_job(later), run_and_job(earlier)) {
            (Some((one, _)), Some((other, _))) if one != other => {
                let event = self.event_of(one)?;
                Ok(!event.is_empty() && event == self.event_of(other)?)
            }
            // Jobs of one run may share a name, and those run side by side.
            _ => Ok(started >= earlier.text("/completedAt")),
        }
    }

    /// What set a workflow's run off. Empty if that cannot be seen.
    fn event_of(&self, run: u64) -> Result<String> {
        let run = self.cli.object(&self.api(&[&self.route(&format!("actions/runs/{run}"))]));
        Ok(if_available(run)?.unwrap_or_default().text("/event"))
    }
}

impl Forge for GitHub {
    fn issue(&self, number: u64) -> Result<Issue> {
        let fields = "number,title,body,state,url,author,labels,comments";
        let view = ["issue", "view", &number.to_string(), "-R", &self.repo(), "--json", fields];
        let issue = self.cli.object(&view)?;
        if issue.text("/url").ends_with(&format!("/pull/{number}")) {
            let message = format!("#{number} is a pull request, not an issue.");
            return Err(Error::invalid(message, "Check the number."));
        }
        let mut known = BTreeMap::new();
        let shown = issue.items("/comments").iter().filter(|it| it["isMinimized"] != true);
        let comments = shown.map(|comment| {
            let author = comment.text("/author/login");
            let by_writer =
                self.may_write(&mut known, &author, &comment.text("/authorAssociation"))?;
            Ok(Comment { author, by_writer, body: comment.text("/body"), ..Comment::default() })
        });
        Ok(Issue {
            number,
            url: issue.text("/url"),
            title: issue.text("/title"),
            body: issue.text("/body"),
            author: issue.text("/author/login"),
            open: issue["state"] != "CLOSED",
            private: false,
            comments: comments.collect::<Result<_>>()?,
        })
    }

    fn is_confidential(&self, _issue: u64) -> Result<bool> {
        Ok(false)
    }

    fn is_public(&self) -> Result<bool> {
        let route = format!("repos/{}", self.address.path);
        Ok(self.cli.object(&self.api(&[&route]))?["private"] == false)
    }

    fn open_issues(&self, label: Option<&str>) -> Result<Vec<OpenIssue>> {
        // `gh` reads the value as CSV. A search gives at most 1,000 results.
        let quoted = |label: &str| format!("\"{}\"", label.replace('"', "\"\""));
        let label = label.map(|it| if it.contains([',', '"']) { quoted(it) } else { it.into() });
        let (repo, limit) =
            (self.repo(), label.as_ref().map_or(RECENT_ISSUES, |_| 1000).to_string());
        let mut list = vec!["issue", "list", "-R", &repo, "--state", "open", "--limit", &limit];
        list.extend(["--json", "number,title,url,labels"]);
        list.extend(label.iter().flat_map(|label| ["--label", label.as_str()]));
        let listed = |issue: &Value| OpenIssue {
            number: issue.number("/number"),
            url: issue.text("/url"),
            title: issue.text("/title"),
            labels: issue.items("/labels").iter().map(|label| label.text("/name")).collect(),
            task: None,
        };
        Ok(self.cli.list(&list)?.iter().map(listed).collect())
    }

    fn find(&self, branch: &str) -> Result<Vec<RemotePullRequest>> {
        let fields = "number,url,state,isDraft,headRefOid,isCrossRepository,headRepositoryOwner,baseRefName,title,body";
        let list = ["pr", "list", "-R", &self.repo(), "--head", branch, "--state", "all"];
        let all = self.cli.list(&[&list[..], &["--limit", "500", "--json", fields]].concat())?;
        let is_own = |it: &&Value| match self.fork_owner() {
            Some(owner) => it.text("/headRepositoryOwner/login").eq_ignore_ascii_case(owner),
            None => it["isCrossRepository"] != true,
        };
        let found = |it: &Value| {
            let (title, draft) = (it.text("/title"), it["isDraft"] == true);
            let unmarked = if draft { None } else { title.strip_prefix(DRAFT_MARK) };
            RemotePullRequest {
                number: it.number("/number"),
                url: it.text("/url"),
                state: match &*it.text("/state") {
                    "MERGED" => PullRequestState::Merged,
                    "CLOSED" => PullRequestState::Closed,
                    _ => PullRequestState::Open,
                },
                head: it.text("/headRefOid"),
                says: Contents {
                    title: unmarked.unwrap_or(&title).to_owned(),
                    body: it.text("/body"),
                    base: it.text("/baseRefName"),
                    draft: draft || unmarked.is_some(),
                },
                draft_by_title: unmarked.is_some(),
            }
        };
        Ok(all.iter().filter(is_own).map(found).collect())
    }

    fn create(&self, branch: &str, wanted: &Contents) -> Result<String> {
        // With `--head`, `gh` pushes nothing and forks nothing.
        let head = self.fork_owner().map_or(branch.into(), |owner| format!("{owner}:{branch}"));
        let create = |title: &str, draft: bool| {
            let repo = self.repo();
            let mut create = vec!["pr", "create", "-R", &repo, "--base", &wanted.base];
            create.extend(["--head", &head, "--title", title, "--body-file", "-"]);
            create.extend(draft.then_some("--draft"));
            self.cli.text(&create, &wanted.body)
        };
        let printed = match create(&wanted.title, wanted.draft) {
            Err(error) if has_no_drafts(&error) => {
                create(&format!("{DRAFT_MARK}{}", wanted.title), false)
            }
            printed => printed,
        };
        last_url(&printed?).ok_or_else(|| self.cli.unreadable("it holds no address"))
    }

    fn update(&self, found: &RemotePullRequest, wanted: &Contents) -> Result<()> {
        let (number, repo) = (found.number.to_string(), self.repo());
        let ready = |undo: &[&str]| {
            self.cli.text(&[&["pr", "ready", &number, "-R", &repo], undo].concat(), "")
        };
        let mut marked = wanted.draft && found.draft_by_title;
        // It is never ready for review while it says something that no longer holds.
        if wanted.draft && !found.says.draft {
            match ready(&["--undo"]) {
                Err(error) if has_no_drafts(&error) => marked = true,
                other => drop(other?),
            }
        }
        let title = format!("{}{}", if marked { DRAFT_MARK } else { "" }, wanted.title);
        let mut change = json!({ "title": title, "body": wanted.body });
        if wanted.base != found.says.base {
            change["base"] = wanted.base.as_str().into();
        }
        // Not `gh pr edit`, which in older releases asks for a field that GitHub has removed.
        let route = self.route(&format!("pulls/{number}"));
        self.cli.text(&self.api(&[&route, "-X", "PATCH", "--input", "-"]), &change.to_string())?;
        if !wanted.draft && found.says.draft && !found.draft_by_title {
            ready(&[])?;
        }
        Ok(())
    }

    fn checks(&self, of: &RemotePullRequest) -> Result<Vec<Check>> {
        // Older releases have no `gh pr checks --json`.
        let (number, repo) = (of.number.to_string(), self.repo());
        let view = ["pr", "view", &number, "-R", &repo, "--json", "statusCheckRollup,headRefOid"];
        let view = self.cli.object(&view)?;
        // Just after a push, GitHub still answers for the commit before.
        if view["headRefOid"].as_str().is_some_and(|head| head != of.head) {
            return Ok(Vec::new());
        }
        let (runs, mut checks) = (view.items("/statusCheckRollup"), Vec::new());
        'runs: for run in runs {
            let result = match &*(run.text("/conclusion") + &run.text("/state")) {
                "SUCCESS" => Ci::Passed,
                "NEUTRAL" | "SKIPPED" => Ci::None,
                "" | "PENDING" | "EXPECTED" | "STALE" => Ci::Pending,
                _ => Ci::Failed,
            };
            // An old pass hides nothing, and is not worth a question.
            if result > Ci::Passed {
                for later in runs {
                    if self.replaces(later, run)? {
                        continue 'runs;
                    }
                }
            }
            let (name, url) = (name_of(run), url_of(run));
            let id = format!("{name} {url} {}", run.text("/startedAt"));
            let job = run_and_job(run).map(|(_, job)| job.to_string());
            checks.push(Check { id, name, result, job, url });
        }
        Ok(checks)
    }

    fn failing_on(&self, branch: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for (list, items) in
            [("check-runs?per_page=100", "/check_runs"), ("status?per_page=30", "/statuses")]
        {
            let route = self.route(&format!("commits/{}/{list}", encoded(branch)));
            let reply = if_available(self.cli.object(&self.api(&[&route])))?.unwrap_or_default();
            let has_failed = |run: &&Value| {
                let result = run.text("/conclusion") + &run.text("/state");
                matches!(&*result, "failure" | "timed_out" | "error")
            };
            names.extend(reply.items(items).iter().filter(has_failed).map(name_of));
        }
        Ok(names)
    }

    fn log(&self, job: &str) -> Result<String> {
        const COLOURS: &str = "--allow-escape-sequences";
        let route = self.route(&format!("actions/jobs/{job}/logs"));
        match self.cli.text(&self.api(&[&route]), "") {
            // Newer releases need the flag for a coloured log, and older ones refuse it.
            Err(error) if error.message.contains(COLOURS) => {
                self.cli.text(&self.api(&[&route, COLOURS]), "")
            }
            log => log,
        }
    }

    fn comments(&self, number: u64) -> Result<Vec<Comment>> {
        let mut known = BTreeMap::new();
        let mut comments = Vec::new();
        let lists = [
            ("review", "pulls", "reviews"),
            ("line", "pulls", "comments"),
            ("talk", "issues", "comments"),
        ];
        for (kind, family, list) in lists {
            let route = self.route(&format!("{family}/{number}/{list}"));
            let listed = self.cli.list(&self.api(&["--paginate", &route]))?;
            let has_threads = kind == "line" && !listed.is_empty();
            let resolved = if has_threads { self.resolved(number)? } else { BTreeSet::new() };
            for (place, it) in listed.iter().enumerate() {
                let is_approval = |later: &Value| {
                    later["state"] == "APPROVED" && later["user"]["login"] == it["user"]["login"]
                };
                let requests_changes = it["state"] == "CHANGES_REQUESTED";
                let is_settled = ["/id", "/in_reply_to_id"].iter().any(|id| {
                    it.pointer(id).and_then(Value::as_u64).is_some_and(|id| resolved.contains(&id))
                }) || requests_changes && listed[place..].iter().any(is_approval);
                if is_settled || it["state"] == "PENDING" || it["state"] == "DISMISSED" {
                    continue;
                }
                let author = it.text("/user/login");
                let line = it["line"].as_u64().or(it["original_line"].as_u64());
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                let comment = Comment {
                    id: format!("{kind} {}", it["id"]),
                    by_writer: self.may_write(
                        &mut known,
                        &author,
                        &it.text("/author_association"),
                    )?,
                    author,
                    internal: false,
                    requests_changes,
                    place: it["path"].as_str().map(|path| format!("{path}{line}")),
                    body: it.text("/body"),
                };
                comments.push((it.text("/created_at") + &it.text("/submitted_at"), comment));
            }
        }
        comments.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(comments.into_iter().map(|(_, comment)| comment).collect())
    }
}

/// A check has a name and its details, and an older status has a context and a target.
fn name_of(run: &Value) -> String {
    run.text("/name") + &run.text("/context")
}

fn url_of(run: &Value) -> String {
    run.text("/detailsUrl") + &run.text("/targetUrl")
}

/// The ids of a check that GitHub Actions ran.
fn run_and_job(run: &Value) -> Option<(u64, u64)> {
    let url = url_of(run);
    let mut parts = url.split_once("/actions/runs/")?.1.split(['/', '?']);
    Some((parts.next()?.parse().ok()?, parts.nth(1)?.parse().ok()?))
}

fn has_no_drafts(error: &Error) -> bool {
    error.message.to_lowercase().contains("draft pull requests are not supported")
}

/// The last address in what a CLI printed.
fn last_url(output: &str) -> Option<String> {
    let is_url = |word: &&str| word.starts_with("https://") || word.starts_with("http://");
    output.split_whitespace().rfind(is_url).map(str::to_owned)
}
