//! GitLab, through `glab`. Its merge requests are this interface's pull requests.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::address::Address;
use super::program::{Cli, Reply, encoded, if_available};
use super::{Forge, Issue, OpenIssue, RECENT_ISSUES};
use crate::model::forge::{Check, Comment, Contents, RemotePullRequest};
use crate::model::{Ci, ErrorKind, PullRequestState, Result};

/// The lowest access level that may push.
const DEVELOPER: u64 = 30;
/// A merge request is a draft if its title starts with one of these, in any case.
const DRAFT_MARKS: [&str; 3] = ["Draft:", "[Draft]", "(Draft)"];

pub struct GitLab {
    pub cli: Cli,
    pub address: Address,
    pub fork: Option<String>,
}

impl GitLab {
    fn get(&self, route: &str) -> Result<Value> {
        self.cli.object(&self.api(&[route]))
    }

    fn project(&self, path: &str) -> Result<Value> {
        self.get(&format!("projects/{}", encoded(path)))
    }

    fn id_of(&self, path: &str) -> Result<Value> {
        Ok(self.project(path)?["id"].take())
    }

    fn send(&self, method: &str, route: &str, body: &Value) -> Result<String> {
        let call = [route, "-X", method, "--input", "-", "-H", "Content-Type: application/json"];
        self.cli.text(&self.api(&call), &body.to_string())
    }

    fn route(&self, rest: &str) -> String {
        format!("projects/{}/{rest}", encoded(&self.address.path))
    }

    fn api<'a>(&'a self, arguments: &[&'a str]) -> Vec<&'a str> {
        // The flag refuses a port. `GITLAB_HOST`, which is always set, takes one.
        let host = ["--hostname", &self.address.host];
        let host: &[&str] = if self.address.host.contains(':') { &[] } else { &host };
        [&["api"], arguments, host].concat()
    }

    fn all(&self, route: &str) -> Result<Vec<Value>> {
        self.cli.list(&self.api(&["--paginate", route]))
    }

    /// What people wrote on an issue or a merge request, less the threads that are resolved.
    fn notes(&self, of: &str) -> Result<Vec<Comment>> {
        let notes = self.all(&self.route(&format!("{of}/notes?sort=asc&per_page=100")))?;
        let mut writers = BTreeMap::new();
        let mut comments = Vec::new();
        for note in notes.iter().filter(|it| it["system"] != true && it["resolved"] != true) {
            let user = note.number("/author/id");
            let by_writer = match writers.get(&user) {
                Some(known) => *known,
                None => self.may_write(user)?,
            };
            writers.insert(user, by_writer);
            let at = &note["position"];
            let line = at["new_line"].as_u64().or(at["old_line"].as_u64());
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            comments.push(Comment {
                id: format!("note {}", note["id"]),
                author: note.text("/author/username"),
                by_writer,
                // Before GitLab 16, an internal note was called confidential.
                internal: note["internal"] == true || note["confidential"] == true,
                requests_changes: false,
                place: at["new_path"].as_str().map(|path| format!("{path}{line}")),
                body: note.text("/body"),
            });
        }
        Ok(comments)
    }

    fn may_write(&self, user: u64) -> Result<bool> {
        match self.get(&self.route(&format!("members/all/{user}"))) {
            Ok(member) => Ok(member.number("/access_level") >= DEVELOPER),
            Err(error) if error.kind == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// A public project can also keep all of its issues to its members.
    fn hides(&self, issue: &Value) -> Result<bool> {
        if issue["confidential"] == true {
            return Ok(true);
        }
        let project = if_available(self.project(&self.address.path))?.unwrap_or_default();
        Ok(project["issues_access_level"] == "private"
            && project["merge_requests_access_level"] != "private"
            && project["visibility"] != "private")
    }

    /// The pipeline of a fork's merge request runs in the fork.
    fn home_of(&self, pipeline: &Value) -> String {
        let id = pipeline["project_id"].as_u64().map(|id| id.to_string());
        format!("projects/{}", id.unwrap_or_else(|| encoded(&self.address.path)))
    }

    /// Whether `pipeline` ran on `commit`, or on a trial merge of it.
    fn is_for(&self, pipeline: &Value, commit: &str) -> Result<bool> {
        let Some(sha) = pipeline["sha"].as_str() else { return Ok(pipeline.is_object()) };
        let reference = pipeline.text("/ref");
        let is_merge =
            reference.starts_with("refs/merge-requests/") && !reference.ends_with("/head");
        if sha == commit || !is_merge {
            return Ok(sha == commit);
        }
        let merge = self.get(&format!("{}/repository/commits/{sha}", self.home_of(pipeline)));
        Ok(if_available(merge)?.unwrap_or_default().items("/parent_ids").contains(&commit.into()))
    }

    /// Its failed jobs, or else the pipeline as one check.
    fn checks_of(&self, pipeline: &Value) -> Result<Vec<Check>> {
        let result = match &*pipeline.text("/status") {
            "" | "skipped" => return Ok(Vec::new()),
            "success" => Ci::Passed,
            "failed" | "canceled" => Ci::Failed,
            _ => Ci::Pending,
        };
        let home = self.home_of(pipeline);
        let jobs = format!("{home}/pipelines/{}/jobs?scope=failed&per_page=100", pipeline["id"]);
        let jobs = if result == Ci::Passed { Vec::new() } else { self.all(&jobs)? };
        let failed =
            jobs.iter().filter(|job| job["status"] == "failed" && job["allow_failure"] != true);
        let mut checks: Vec<Check> = failed
            .map(|job| Check {
                id: format!("job {}", job["id"]),
                name: job.text("/name"),
                result: Ci::Failed,
                job: Some(format!("{home}/jobs/{}", job["id"])),
                url: job.text("/web_url"),
            })
            .collect();
        if checks.is_empty() {
            let (id, url) = (format!("pipeline {}", pipeline["id"]), pipeline.text("/web_url"));
            checks.push(Check { name: id.clone(), id, result, job: None, url });
        }
        Ok(checks)
    }
}

impl Forge for GitLab {
    fn issue(&self, number: u64) -> Result<Issue> {
        let issue = self.get(&self.route(&format!("issues/{number}")))?;
        Ok(Issue {
            number,
            url: issue.text("/web_url"),
            title: issue.text("/title"),
            body: issue.text("/description"),
            author: issue.text("/author/username"),
            open: issue["state"] != "closed",
            private: self.hides(&issue)?,
            comments: self.notes(&format!("issues/{number}"))?,
        })
    }

    fn is_confidential(&self, issue: u64) -> Result<bool> {
        self.hides(&self.get(&self.route(&format!("issues/{issue}")))?)
    }

    fn is_public(&self) -> Result<bool> {
        let project = self.project(&self.address.path)?;
        Ok(project["visibility"] == "public" && project["issues_access_level"] != "private")
    }

    fn open_issues(&self, label: Option<&str>) -> Result<Vec<OpenIssue>> {
        let route = self.route(&format!("issues?state=opened&per_page={RECENT_ISSUES}"));
        let issues = match label {
            Some(label) => self.all(&format!("{route}&labels={}", encoded(label)))?,
            None => self.cli.list(&self.api(&[&route]))?,
        };
        let listed = |issue: &Value| OpenIssue {
            number: issue.number("/iid"),
            url: issue.text("/web_url"),
            title: issue.text("/title"),
            labels: issue.items("/labels").iter().map(|label| label.text("")).collect(),
            task: None,
        };
        Ok(issues.iter().map(listed).collect())
    }

    fn find(&self, branch: &str) -> Result<Vec<RemotePullRequest>> {
        // Not `glab mr list`, which gives one page and does not say whether there are more.
        let query =
            format!("merge_requests?source_branch={}&state=all&per_page=100", encoded(branch));
        let all = self.all(&self.route(&query))?;
        let fork = self.fork.as_deref().map(|path| self.id_of(path)).transpose()?;
        let is_own = |it: &&Value| {
            it["source_project_id"] == *fork.as_ref().unwrap_or(&it["target_project_id"])
        };
        let found = |it: &Value| {
            let title = it.text("/title");
            let unmarked = DRAFT_MARKS.iter().find_map(|mark| {
                let (start, rest) = title.split_at_checked(mark.len())?;
                start.eq_ignore_ascii_case(mark).then(|| rest.trim_start())
            });
            RemotePullRequest {
                number: it.number("/iid"),
                url: it.text("/web_url"),
                state: match &*it.text("/state") {
                    "merged" => PullRequestState::Merged,
                    "closed" => PullRequestState::Closed,
                    _ => PullRequestState::Open,
                },
                head: it.text("/sha"),
                says: Contents {
                    title: unmarked.unwrap_or(&title).to_owned(),
                    body: it.text("/description"),
                    base: it.text("/target_branch"),
                    draft: unmarked.is_some(),
                },
                draft_by_title: false,
            }
        };
        Ok(all.iter().filter(is_own).map(found).collect())
    }

    fn create(&self, branch: &str, wanted: &Contents) -> Result<String> {
        // Not `glab mr create`, which adds a remote to the user's repository when it misses one.
        let mut request = fields(wanted);
        request["source_branch"] = branch.into();
        request["target_branch"] = wanted.base.as_str().into();
        if self.fork.is_some() {
            request["target_project_id"] = self.id_of(&self.address.path)?;
        }
        let source = encoded(self.fork.as_ref().unwrap_or(&self.address.path));
        let reply = self.send("POST", &format!("projects/{source}/merge_requests"), &request)?;
        let url = serde_json::from_str::<Value>(&reply).unwrap_or_default().text("/web_url");
        Some(url)
            .filter(|url| !url.is_empty())
            .ok_or_else(|| self.cli.unreadable("it holds no address"))
    }

    fn update(&self, found: &RemotePullRequest, wanted: &Contents) -> Result<()> {
        let mut change = fields(wanted);
        if wanted.base != found.says.base {
            change["target_branch"] = wanted.base.as_str().into();
        }
        self.send("PUT", &self.route(&format!("merge_requests/{}", found.number)), &change)
            .map(drop)
    }

    fn checks(&self, of: &RemotePullRequest) -> Result<Vec<Check>> {
        let route = self.route(&format!("merge_requests/{}", of.number));
        let listed = self.cli.list(&self.api(&[&format!("{route}/pipelines?per_page=100")]));
        let mut pipelines = if_available(listed)?.unwrap_or_default();
        pipelines.push(self.get(&route)?["head_pipeline"].take());
        pipelines.sort_by_key(|pipeline| pipeline.number("/id"));
        // The branch and the merge request can each have a pipeline, and so can an outside service.
        let kind = |it: &Value| (it.text("/ref"), it["source"] == "external");
        let latest: BTreeMap<_, _> = pipelines.iter().map(|it| (kind(it), it)).collect();
        let mut checks = Vec::new();
        for pipeline in latest.into_values() {
            if self.is_for(pipeline, &of.head)? {
                checks.extend(self.checks_of(pipeline)?);
            }
        }
        Ok(checks)
    }

    fn failing_on(&self, branch: &str) -> Result<Vec<String>> {
        let route = self.route(&format!("pipelines?ref={}&per_page=30", encoded(branch)));
        let newest_first = if_available(self.cli.list(&self.api(&[&route])))?.unwrap_or_default();
        let has_ended = |it: &&Value| it["status"] == "success" || it["status"] == "failed";
        let Some(pipeline) = newest_first.iter().find(has_ended) else { return Ok(Vec::new()) };
        let checks = self.checks_of(pipeline)?.into_iter();
        Ok(checks.filter(|check| check.result == Ci::Failed).map(|check| check.name).collect())
    }

    fn log(&self, job: &str) -> Result<String> {
        self.cli.text(&self.api(&[&format!("{job}/trace")]), "")
    }

    fn comments(&self, number: u64) -> Result<Vec<Comment>> {
        let mut comments = self.notes(&format!("merge_requests/{number}"))?;
        if comments.is_empty() {
            return Ok(comments);
        }
        // A request for changes is a state of the reviewer, and no note.
        let route = self.route(&format!("merge_requests/{number}/reviewers"));
        for reviewer in if_available(self.all(&route))?.unwrap_or_default() {
            let name = reviewer.text("/user/username");
            if let Some(last) = comments.iter_mut().rfind(|comment| comment.author == name) {
                last.requests_changes = reviewer["state"] == "requested_changes";
            }
        }
        Ok(comments)
    }
}

fn fields(wanted: &Contents) -> Value {
    let title = format!("{}{}", if wanted.draft { "Draft: " } else { "" }, wanted.title);
    json!({ "title": title, "description": wanted.body })
}
