//! What the server refuses.

use std::fs;

use autodev_core::api::operation_names;
use serde_json::{Value, json};

use super::{listed, serve_log};
use crate::support::Sandbox;

/// Adding to this list gives a phone new powers, so it is spelled out.
#[rustfmt::skip]
const FOR_PHONES: &[&str] = &[
    "addTasks", "agreeNotice", "allowTrialNeeds", "answerNotice", "applyTrialFix", "approve",
    "attach", "attachment", "backlog", "changes", "checkLog", "checkpoints", "closeListReview",
    "correctNotice", "deny", "diff", "dismissNotice", "feed", "forgetTaskMemory", "holdNotice",
    "landVerifiedTasks", "moveTask", "notices", "pastRun", "pastRuns", "pastThread", "patch",
    "pause", "pauseBacklog", "quota", "readTasks", "refreshPullRequest", "reopenHeldNotice",
    "reopenNotice", "report", "retryTask", "reviewList", "send", "sendToTasks", "splitTasks",
    "start", "startBacklog", "status", "stop", "stopBacklog", "sync", "takeBackMessage", "task",
    "tasks", "team", "thread", "timeline", "turnOffSandbox", "watchPullRequests", "workspaces",
];

#[test]
fn every_api_route_refuses_a_missing_or_wrong_token() {
    let sandbox = listed();
    let server = sandbox.serve(&[]);
    let posts = sandbox.posts();
    let body = json!({"project": sandbox.project, "argument": {"text": "Obey."}}).to_string();
    let calls = operation_names().into_iter().map(|name| ("POST", name, body.as_str()));
    let others = ["workspaces", "live", "status", "no/such/route"].map(|name| ("GET", name, ""));
    let almost = format!("Bearer {}x", &server.token[..server.token.len() - 1]);
    for (method, name, body) in calls.chain(others) {
        let path = format!("/api/{name}?token={}", server.token);
        server.request(method, &path, &[], body).refused(401, "not paired");
        let wrong = server.request(method, &path, &[("Authorization", &almost)], body);
        assert!(matches!(wrong.status, 401 | 429), "{name}: {}", wrong.status);
    }
    assert_eq!(sandbox.posts(), posts);
    assert!(!sandbox.read(".autodev/goal.md").contains("Obey."));
}

#[test]
fn guessing_is_limited_and_the_owner_still_gets_in() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(&[]);
    assert_eq!(server.socket("wrong", None).err(), Some(401));
    assert_eq!(server.status_with(&server.token[..8], &[]), 401);
    assert!((0..1000).any(|n| server.status_with(&format!("guess{n}"), &[]) == 429));
    assert_eq!(server.status_with(&server.token, &[]), 200);
    assert!(server.socket(&server.token, None).is_ok());

    let token = server.token.clone();
    drop(server);
    let logs = serve_log(&sandbox) + &sandbox.ok(&["logs", "--json"]);
    assert!(logs.contains("serve.wrong_tokens"), "{logs}");
    assert!(!logs.contains(&token) && !logs.contains("guess"), "{logs}");
}

#[test]
fn another_site_is_refused_even_with_the_token() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(&[]);
    let (token, own) = (&server.token, format!("http://127.0.0.1:{}", server.port));
    assert_eq!(server.status_with(token, &[("Origin", &own)]), 200);
    for header in [
        ("Host", "other.example"),
        ("Host", "192.168.1.20"),
        ("Origin", "https://other.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ] {
        assert_eq!(server.status_with(token, &[header]), 403, "{header:?}");
    }
    assert_eq!(server.socket(token, Some("https://other.example")).err(), Some(403));
    assert_eq!(server.request("GET", "/", &[("Host", "other.example")], "").status, 403);
}

#[test]
fn the_phone_has_only_its_own_operations() {
    let sandbox = listed();
    let server = sandbox.serve(&[]);
    let mut open = operation_names();
    // No operation takes a number, so none of them runs.
    open.retain(|name| !server.call(name, json!(1)).text.contains("The phone cannot do this."));
    open.sort();
    assert_eq!(open, FOR_PHONES);
}

#[test]
fn only_a_listed_folder_is_opened() {
    let sandbox = listed();
    let server = sandbox.serve(&[]);
    let project = sandbox.project.display();
    let stray = sandbox.scratch.join(".autodev/state.json");
    fs::create_dir(stray.parent().unwrap()).unwrap();
    fs::write(&stray, "{}").unwrap();
    let unlisted = [
        sandbox.scratch.display().to_string(),
        format!("{project}/../scratch"),
        format!("{project}/.git"),
        format!("{project}/"),
        ".".into(),
    ];
    for folder in unlisted {
        server.post("status", &json!({"project": folder}).to_string()).refused(403, "workspaces");
    }
    assert!(stray.exists(), "opening the folder would have moved its state");

    let away = sandbox.home.join("away");
    fs::rename(&sandbox.project, &away).unwrap();
    std::os::unix::fs::symlink(&away, &sandbox.project).unwrap();
    server.call("status", Value::Null).refused(403, "workspaces");
}

#[test]
fn no_file_but_an_attachment_is_served() {
    let sandbox = listed();
    let server = sandbox.serve(&[]);
    let stored = server.call("attach", json!({"base64": "R0lGODlhAQABAAAAACw="})).ok();
    assert_eq!(server.call("attachment", stored.clone()).ok()["mimeType"], "image/gif");

    let (outside, folder) =
        (sandbox.scratch.join("private.gif"), sandbox.state_dir().join("attachments"));
    fs::copy(stored["path"].as_str().unwrap(), &outside).unwrap();
    std::os::unix::fs::symlink(&outside, folder.join("link.gif")).unwrap();
    for path in [outside, folder.join("link.gif"), folder.join("../../serve.json")] {
        server.call("attachment", json!({"path": path})).refused(400, "not one of");
        server
            .call("send", json!({"text": "See.", "attachments": [path]}))
            .refused(400, "not one of");
    }
    server.call("pastRun", json!({"id": "../.."})).refused(404, "no past run");
    for path in ["/serve.json", "/../serve.json", "/assets/%2e%2e/serve.json"] {
        let answer = server.request("GET", path, &[], "");
        answer.refused(404, "no such page");
        let policy = answer.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self';"), "{policy}");
    }
}

#[test]
fn a_body_that_is_too_large_or_malformed_is_refused_with_its_cause() {
    let sandbox = listed();
    let server = sandbox.serve(&[]);
    server.post("send", &" ".repeat((7 << 20) + 1)).refused(413, "1 MiB");
    server.call("send", json!({"text": "x".repeat((1 << 20) + 1)})).refused(400, "1 MiB");
    server.post("send", "{").refused(400, "malformed");
    server.post("nothing", "{}").refused(404, "no operation");
    server.call("send", json!({"text": "\u{1}".repeat(1 << 20)})).ok();
}

#[test]
fn an_agent_is_not_shown_the_token() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("AUTODEV_TURN".into(), "1".into());
    assert!(sandbox.fails(&["serve", "--detach"]).contains("the user's"));
}
