//! The part of GitLab's API that `glab` is asked to use.

use serde_json::{Value, json};

use super::{Answer, Asked, Issue, Job, Note, Pull, World, text};

/// The id of each is its place, from 1.
const OWNERS: [&str; 3] = ["acme", "me", "stranger"];
const PEOPLE: [(&str, u64); 3] = [("owner", 50), ("writer", 30), ("reader", 20)];

pub(super) fn answer(world: &mut World, asked: &Asked) -> Answer {
    let path = asked.path();
    let ["api", "v4", "projects", project, ref rest @ ..] = path[..] else {
        return Answer::missing();
    };
    let owner = project.split("%2F").next().filter(|it| *it != "1").unwrap_or("acme");
    let issue = |number: usize, issue: &Issue| {
        json!({
            "id": number, "iid": number, "title": issue.title, "labels": [issue.label], "confidential": issue.confidential,
            "description": Some(&issue.body).filter(|body| !body.is_empty()),
            "state": if issue.closed { "closed" } else { "opened" }, "author": {"username": "stranger"},
            "web_url": format!("{}/acme/shop/-/issues/{number}", world.web),
        })
    };
    match (asked.method, rest) {
        ("GET", []) => json!({
            "id": id_of(owner), "path_with_namespace": format!("{owner}/shop"), "default_branch": "main",
            "merge_requests_enabled": true, "merge_requests_access_level": "enabled",
            "web_url": format!("{}/{owner}/shop", world.web),
        })
        .into(),
        ("GET", ["issues"]) => {
            let label = asked.query("labels");
            asked.page(world.open_issues(label.as_deref()).map(|(number, it)| issue(number, it)))
        }
        ("GET", ["issues", number]) => {
            let found = world.issue(number).map(|it| issue(number.parse().unwrap(), it));
            found.map_or_else(Answer::missing, Into::into)
        }
        ("GET", ["issues", number, "notes"]) => notes(asked, &world.issue(number).unwrap().notes),
        ("GET", ["merge_requests", number, "notes"]) => notes(asked, &world.pull(number).notes),
        ("GET", ["merge_requests", number, "pipelines"]) => {
            let pull = world.pull(number).clone();
            pull.jobs.iter().rev().map(|job| pipeline(world, &pull, job)).collect::<Value>().into()
        }
        ("GET", ["members", "all", id]) => {
            let member = PEOPLE.get(id.parse::<usize>().unwrap());
            member.map_or_else(Answer::missing, |(_, level)| json!({ "access_level": level }).into())
        }
        ("GET", ["merge_requests"]) => {
            let branch = asked.query("source_branch").unwrap();
            asked.page(world.pulls_from(&branch).map(|(number, _)| request(world, number)))
        }
        ("POST", ["merge_requests"]) => {
            let (branch, fork) = (text(&asked.body["source_branch"]), Some(owner).filter(|it| *it != "acme"));
            let mut pull = Pull { branch, fork: fork.map(Into::into), ..Pull::default() };
            write(&mut pull, &asked.body);
            match world.open(pull) {
                Ok(number) => request(world, number).into(),
                Err(message) => Answer::failure(409, message),
            }
        }
        (method, ["merge_requests", number]) => {
            if method == "PUT" {
                write(world.pull(number), &asked.body);
            }
            request(world, number.parse().unwrap()).into()
        }
        ("GET", ["pipelines"]) if world.base_fails => json!([{"id": 99, "status": "failed"}]).into(),
        ("GET", ["pipelines", id, "jobs"]) => {
            json!([{"id": id.parse::<u64>().unwrap(), "name": "unit-tests", "status": "failed"}]).into()
        }
        ("GET", ["jobs", job, "trace"]) => world.log(job),
        _ => Answer::missing(),
    }
}

fn id_of(owner: &str) -> usize {
    OWNERS.iter().position(|it| *it == owner).unwrap() + 1
}

fn write(pull: &mut Pull, sent: &Value) {
    let title = text(&sent["title"]);
    (pull.draft, pull.title) =
        (title.starts_with("Draft: "), title.trim_start_matches("Draft: ").into());
    pull.body = text(&sent["description"]);
    pull.base = sent.get("target_branch").map_or(pull.base.clone(), text);
}

fn pipeline(world: &World, pull: &Pull, job: &Job) -> Value {
    json!({
        "id": job.id, "project_id": 1, "status": if job.log.is_some() { "failed" } else { "success" },
        "sha": if job.outdated { "1".repeat(40) } else { world.head(pull) },
        "ref": if job.by_push { &pull.branch } else { "refs/merge-requests/1/head" },
    })
}

fn request(world: &World, number: usize) -> Value {
    let pull = &world.pulls[number - 101];
    let pipeline = pull.jobs.last().map(|job| pipeline(world, pull, job));
    json!({
        "id": number, "iid": number, "description": pull.body, "draft": pull.draft,
        "title": format!("{}{}", if pull.draft { "Draft: " } else { "" }, pull.title),
        "state": pull.end.as_ref().map_or("opened", |(how, _)| how), "sha": world.head(pull),
        "source_branch": pull.branch, "target_branch": pull.base, "target_project_id": 1,
        "source_project_id": id_of(pull.fork.as_deref().unwrap_or("acme")), "head_pipeline": pipeline,
        "web_url": format!("{}/acme/shop/-/merge_requests/{number}", world.web),
    })
}

fn notes(asked: &Asked, notes: &[Note]) -> Answer {
    let system =
        json!({"id": 999, "system": true, "author": {"id": 0}, "body": "changed the description"});
    let written = notes.iter().enumerate().map(|(id, note)| {
        let user = PEOPLE.iter().position(|(name, _)| *name == note.author).unwrap_or(99);
        let position = note.line.map(|line| json!({"new_path": "work.txt", "new_line": line}));
        json!({"id": id, "author": {"id": user, "username": note.author}, "body": note.body,
            "position": position, "resolved": note.resolved, "internal": note.internal})
    });
    asked.page([system].into_iter().chain(written))
}
