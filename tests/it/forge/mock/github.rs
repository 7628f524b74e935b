//! The part of GitHub's two APIs that `gh` is asked to use.

use serde_json::{Value, json};

use super::{Answer, Asked, Job, Note, PAGE, Pull, World, text};

const NO_DRAFTS: &str = "Draft pull requests are not supported in this repository.";

pub(super) fn answer(world: &mut World, asked: &Asked) -> Answer {
    let comments = |pull: &Pull, on_lines: bool| {
        let notes = pull.notes.iter().enumerate().filter(|(_, it)| it.line.is_some() == on_lines);
        asked.page(notes.map(|(id, note)| {
            json!({
                "id": id, "user": {"login": note.author}, "author_association": association(note),
                "body": note.body, "line": note.line, "path": note.line.map(|_| "work.txt"),
            })
        }))
    };
    match asked.path()[..] {
        ["graphql"] => match graphql(world, &text(&asked.body["query"]), &asked.body["variables"]) {
            Ok(data) => json!({ "data": data }).into(),
            Err(message) => json!({"errors": [{"message": message}]}).into(),
        },
        ["repos", "acme", name] => json!({"private": name == "secret"}).into(),
        ["repos", "acme", "shop", ref rest @ ..] => match *rest {
            ["collaborators", "reader", "permission"] => json!({"permission": "read"}).into(),
            ["collaborators", _, "permission"] => json!({"permission": "write"}).into(),
            ["pulls", number] if asked.method == "PATCH" => {
                let pull = world.pull(number);
                (pull.title, pull.body) = (text(&asked.body["title"]), text(&asked.body["body"]));
                pull.base = asked.body.get("base").map_or(pull.base.clone(), text);
                json!({}).into()
            }
            ["commits", _, "check-runs"] if world.base_fails => {
                json!({"check_runs": [{"name": "unit-tests", "conclusion": "failure"}]}).into()
            }
            ["pulls", number, "reviews"] if world.pulls[number.parse::<usize>().unwrap() - 101].changes_requested => json!([
                {"id": 2, "user": {"login": "writer"}, "author_association": "MEMBER", "state": "CHANGES_REQUESTED", "body": "Rename it."},
            ])
            .into(),
            ["pulls", _, "reviews"] => json!([
                {"id": 0, "user": {"login": "owner"}, "author_association": "OWNER", "state": "APPROVED", "body": ""},
                {"id": 1, "user": {"login": "owner"}, "author_association": "OWNER", "state": "PENDING", "body": "Unsent"},
            ])
            .into(),
            ["pulls", number, "comments"] => comments(world.pull(number), true),
            ["issues", number, "comments"] => comments(world.pull(number), false),
            ["actions", "jobs", job, "logs"] => world.log(job),
            ["actions", "runs", run] => {
                let by_push = world.job(run).unwrap().by_push;
                json!({"event": if by_push { "push" } else { "pull_request" }}).into()
            }
            _ => Answer::missing(),
        },
        _ => Answer::missing(),
    }
}

fn association(note: &Note) -> &'static str {
    match note.author {
        "owner" => "OWNER",
        "writer" | "reader" => "MEMBER",
        _ => "NONE",
    }
}

/// One page of a connection, from the cursor `after`.
fn connection(nodes: impl Iterator<Item = Value>, after: &Value) -> Value {
    let (nodes, from): (Vec<Value>, usize) = (nodes.collect(), text(after).parse().unwrap_or(0));
    let more =
        json!({"hasNextPage": nodes.len() > from + PAGE, "endCursor": (from + PAGE).to_string()});
    let page: Vec<&Value> = nodes.iter().skip(from).take(PAGE).collect();
    json!({"nodes": page, "totalCount": nodes.len(), "pageInfo": more})
}

fn graphql(world: &mut World, query: &str, variables: &Value) -> Result<Value, &'static str> {
    let input = &variables["input"];
    let comments = |notes: &[Note], after: &Value| {
        let node = |note: &Note| json!({"author": {"login": note.author}, "authorAssociation": association(note), "body": note.body});
        connection(notes.iter().map(node), after)
    };
    let issues = |world: &World, label: Option<&str>, after: &Value| {
        let nodes = world.open_issues(label).map(|(number, issue)| {
            let labels = json!({"nodes": [{"name": issue.label}]});
            json!({"number": number, "title": issue.title, "url": issue_url(number), "labels": labels})
        });
        connection(nodes, after)
    };
    let name = query.split("query ").nth(1).or(query.split("mutation ").nth(1)).unwrap_or_default();
    Ok(match name.split(['(', '{']).next().unwrap_or_default() {
        "IssueByNumber" => {
            let number = text(&variables["number"]);
            let issue =
                world.issue(&number).ok_or("Could not resolve to an issue with that number.")?;
            json!({"repository": {"hasIssuesEnabled": true, "issue": {
                "__typename": "Issue", "id": number, "number": variables["number"], "url": issue_url(&number),
                "title": issue.title, "body": issue.body, "author": {"id": "U", "login": "stranger"},
                "state": if issue.closed { "CLOSED" } else { "OPEN" },
                "comments": comments(&issue.notes, &Value::Null),
            }}})
        }
        "CommentsForIssue" => {
            let issue = world.issue(&text(&variables["id"])).unwrap();
            json!({"node": {"comments": comments(&issue.notes, &variables["endCursor"])}})
        }
        "IssueList" => {
            json!({"repository": {"hasIssuesEnabled": true, "issues": issues(world, None, &variables["endCursor"])}})
        }
        "IssueSearch" => {
            let search = text(&variables["query"]);
            let label = search.split(' ').find_map(|term| term.strip_prefix("label:"));
            json!({"repository": {"hasIssuesEnabled": true}, "search": issues(world, label, &variables["after"])})
        }
        "RepositoryInfo" => json!({"repository": {
            "id": "R", "name": "shop", "owner": {"login": "acme"}, "viewerPermission": "WRITE",
            "defaultBranchRef": {"name": "main"},
        }}),
        "PullRequestList" | "PullRequestForBranch" => {
            let branch = text(variables.get("headBranch").unwrap_or(&variables["headRefName"]));
            let nodes = world.pulls_from(&branch).map(|(number, pull)| node(world, number, pull));
            let nodes =
                nodes.filter(|it| variables["states"] != json!(["OPEN"]) || it["state"] == "OPEN");
            json!({"repository": {"pullRequests": connection(nodes, &variables["endCursor"])}})
        }
        "PullRequestByNumber" => {
            let number = text(&variables["pr_number"]);
            let pull = world.pull(&number).clone();
            json!({"repository": {"pullRequest": node(world, number.parse().unwrap(), &pull)}})
        }
        "ReviewThreads" => {
            let notes = world.pull(&text(&variables["number"])).notes.iter().enumerate();
            let threads = notes.filter(|(_, note)| note.line.is_some()).map(|(id, note)| {
                json!({"isResolved": note.resolved, "comments": {"nodes": [{"databaseId": id}]}})
            });
            let threads = connection(threads, &variables["endCursor"]);
            json!({"repository": {"pullRequest": {"reviewThreads": threads}}})
        }
        "PullRequestCreate" if world.no_drafts && input["draft"] == true => return Err(NO_DRAFTS),
        "PullRequestCreate" => {
            let head = text(&input["headRefName"]);
            let (fork, branch) =
                head.split_once(':').map_or((None, &*head), |(fork, it)| (Some(fork), it));
            let number = world.open(Pull {
                branch: branch.into(),
                fork: fork.map(Into::into),
                base: text(&input["baseRefName"]),
                title: text(&input["title"]),
                body: text(&input["body"]),
                draft: input["draft"] == true,
                ..Pull::default()
            })?;
            json!({"createPullRequest": {"pullRequest": {"id": number.to_string(), "url": pull_url(number)}}})
        }
        "ConvertPullRequestToDraft" if world.no_drafts => return Err(NO_DRAFTS),
        name @ ("ConvertPullRequestToDraft" | "PullRequestReadyForReview") => {
            world.pull(&text(&input["pullRequestId"])).draft = name.starts_with("Convert");
            json!({})
        }
        // What a newer `gh` asks in order to learn what the server can do.
        _ => json!({}),
    })
}

fn node(world: &World, number: usize, pull: &Pull) -> Value {
    let runs = pull.jobs.iter().filter(|job| !job.outdated).map(|Job { id, log, .. }| {
        json!({
            "__typename": "CheckRun", "name": "unit-tests", "status": "COMPLETED",
            "conclusion": if log.is_some() { "FAILURE" } else { "SUCCESS" },
            "startedAt": format!("2026-01-01T00:{id:02}:00Z"), "completedAt": format!("2026-01-01T00:{id:02}:30Z"),
            "detailsUrl": format!("https://github.com/acme/shop/actions/runs/{id}/job/{id}"),
            "checkSuite": {"workflowRun": {"workflow": {"name": "CI"}}},
        })
    });
    let rollup = json!({"contexts": {"nodes": Vec::from_iter(runs)}});
    json!({
        "id": number.to_string(), "number": number, "url": pull_url(number), "title": pull.title,
        "body": pull.body, "isDraft": pull.draft, "baseRefName": pull.base,
        "state": pull.end.as_ref().map_or("OPEN".into(), |(how, _)| how.to_uppercase()),
        "headRefName": pull.branch, "headRefOid": world.head(pull),
        "isCrossRepository": pull.fork.is_some(),
        "headRepositoryOwner": {"login": pull.fork.as_deref().unwrap_or("acme")},
        "statusCheckRollup": {"nodes": [{"commit": {"statusCheckRollup": rollup}}]},
    })
}

fn issue_url(number: impl std::fmt::Display) -> String {
    format!("https://github.com/acme/shop/issues/{number}")
}

fn pull_url(number: usize) -> String {
    format!("https://github.com/acme/shop/pull/{number}")
}
