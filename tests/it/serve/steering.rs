//! Following and steering a run through the server.

use serde_json::{Value, json};

use super::listed;
use crate::support::Sandbox;

#[test]
fn a_message_is_sent_and_every_socket_hears_of_the_answer() {
    let sandbox = listed();
    let server = sandbox.serve(&[]);
    assert_eq!(server.post("workspaces", "").ok()[0]["path"], json!(sandbox.project));
    let sockets = [(); 3].map(|()| server.socket(&server.token, None).unwrap());
    server.call("send", json!({"text": "Go on."})).ok();
    server.call("start", json!({})).ok();
    for mut socket in sockets {
        let answered = |change: Value| {
            change == json!({"project": sandbox.project, "topic": "thread"})
                && server.call("thread", json!({})).text.contains("Turn 2.")
        };
        assert!(socket.any(answered));
    }
    server.call("stop", Value::Null).ok();
    assert_eq!(sandbox.status()["status"], "stopped");
}

#[test]
fn the_phone_neither_starts_an_untrusted_folder_nor_changes_the_team() {
    let sandbox = Sandbox::new();
    let proposal = r#"tool propose_team '{"reason": "Fewer.", "remove": ["second"]}'"#;
    sandbox.agent("first", "", proposal).agent("second", "", "post Hello. user").night("Do it.");
    let server = sandbox.serve(&[]);
    server.call("approve", json!({})).refused(403, "change of the team");
    server.call("deny", json!({})).ok();

    sandbox.ok(&["trust", "--revoke"]);
    assert_eq!(server.call("start", json!({})).json()["kind"], "untrusted");
}

#[test]
fn a_webhook_links_to_the_page_without_the_token_while_the_server_runs() {
    let sandbox = listed();
    let hook = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}", hook.server_addr());
    sandbox.ok(&["config", "set", "--machine", "notify.webhook", &address]);
    let notification = || -> Value {
        let mut run = sandbox.background(&["run", "Again."]);
        let mut request = hook.recv_timeout(std::time::Duration::from_secs(90)).unwrap().unwrap();
        let body = serde_json::from_reader(request.as_reader()).unwrap();
        request.respond(tiny_http::Response::empty(200)).unwrap();
        run.exit_code();
        body
    };
    let server = sandbox.serve(&[]);
    let folder = sandbox.project.display().to_string().replace('/', "%2F");
    assert_eq!(
        notification()["url"],
        format!("http://127.0.0.1:{}/?project={folder}", server.port)
    );
    drop(server);
    assert_eq!(notification()["url"], Value::Null);
}
