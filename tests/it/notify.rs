//! Notifications, and suspending after completion, against fakes only.

use serde_json::{Value, json};

use crate::support::{Sandbox, until};

fn configure_machine(sandbox: &Sandbox, settings: Value) {
    std::fs::write(sandbox.home.join(".autodev/config.json"), settings.to_string()).unwrap();
}

fn lines(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(sandbox.scratch.join(name)).unwrap_or_default();
    text.lines().map(str::to_owned).collect()
}

#[test]
fn each_cause_is_sent_once_on_each_channel() {
    let sandbox = Sandbox::new();
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let command = ["sh", "-c", r#"cat >> "$SCRATCH/told""#];
    let webhook = format!("http://{}/hook", server.server_addr());
    let on = ["notice", "turn", "completed"];
    configure_machine(
        &sandbox,
        json!({"notify": {"on": on, "desktop": false, "webhook": webhook, "command": command}}),
    );
    let hooks = std::thread::spawn(move || {
        let read = |mut request: tiny_http::Request| {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
            request.respond(tiny_http::Response::empty(200)).unwrap();
            body
        };
        server.incoming_requests().take(3).map(read).collect::<Vec<_>>()
    });
    sandbox.agent("solo", "", r#"case $N in
        1) tool notice '{"text": "$(touch hacked) <b>"}'; tool request_gate '{"summary": "May I?"}';;
        2) post 'And now?' user;;
        *) claim;;
    esac"#);
    assert_eq!(sandbox.night("Go")["status"], "gated");
    sandbox.ok(&["approve"]);
    assert_eq!(sandbox.run(&["run"]).code, Some(3));
    assert_eq!(sandbox.night("Finish")["status"], "completed");

    let told: Vec<Value> =
        lines(&sandbox, "told").iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(told.iter().map(|one| one["kind"].clone()).collect::<Vec<_>>(), on);
    assert_eq!(
        (&told[0]["text"], &told[0]["project"]),
        (&json!("$(touch hacked) <b>"), &json!(sandbox.project))
    );
    assert_eq!(hooks.join().unwrap(), told);
}

#[test]
fn a_webhook_on_https_begins_with_tls_and_its_failure_is_logged() {
    let sandbox = Sandbox::new();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let webhook = format!("https://{}/hook", server.local_addr().unwrap());
    configure_machine(&sandbox, json!({"notify": {"desktop": false, "webhook": webhook}}));
    let opening = std::thread::spawn(move || {
        let mut bytes = [0; 2];
        std::io::Read::read_exact(&mut server.accept().unwrap().0, &mut bytes).map(|()| bytes)
    });
    sandbox.agent("solo", "", "claim");
    assert_eq!(sandbox.night("Go")["status"], "completed");
    until("the warning", || sandbox.events("notify.failed").len() == 1);
    assert_eq!(opening.join().unwrap().unwrap(), [0x16, 3], "a handshake of TLS");
}

#[test]
fn a_channel_that_hangs_or_fails_holds_up_nothing() {
    let sandbox = Sandbox::new();
    let hang = r#"until [ -e "$SCRATCH/go" ]; do sleep 0.02; done; exit 1"#;
    configure_machine(
        &sandbox,
        json!({"notify": {"on": ["notice"], "command": ["sh", "-c", hang]}}),
    );
    sandbox.agent(
        "solo",
        "",
        r#"if [ $N = 1 ]; then tool notice '{"text": "Hello"}'; post Next; else claim; fi"#,
    );
    sandbox.ok(&["send", "Go"]);
    sandbox.ok(&["start"]);
    sandbox.await_status("completed");
    sandbox.release("go");
    until("a warning for the command, and one for the missing desktop", || {
        sandbox.events("notify.failed").len() == 2
    });
    assert_eq!(sandbox.events("machine.awake_failed").len(), 1);
}

fn suspending(haste: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), haste.into());
    sandbox.program("systemctl", r#"echo "$@" >> "$SCRATCH/systemctl""#);
    configure_machine(&sandbox, json!({"suspendOnCompletion": true}));
    sandbox.agent("solo", "", "claim");
    sandbox
}

#[test]
fn the_machine_suspends_after_completion() {
    let sandbox = suspending("15");
    sandbox.night("Go");
    until("the daemon's end", || sandbox.status()["daemon"]["alive"] == false);
    assert_eq!(lines(&sandbox, "systemctl"), ["suspend"]);
}

#[test]
fn stop_cancels_the_suspend_and_leaves_the_run_completed() {
    let sandbox = suspending("1");
    assert!(sandbox.night("Go")["suspendAt"].is_string());
    sandbox.ok(&["stop"]);
    assert_eq!(sandbox.status()["status"], "completed");
    assert!(lines(&sandbox, "systemctl").is_empty());
}

#[test]
fn another_active_run_keeps_the_machine_awake() {
    let sandbox = suspending("15");
    let mut other = Sandbox::repository();
    other.env.insert("HOME".into(), sandbox.env["HOME"].clone());
    other.agent("solo", "", "await never").ok(&["trust", "--yes"]);
    other.ok(&["send", "Go"]);
    other.ok(&["start"]);
    sandbox.night("Go");
    until("the decision", || !sandbox.events("machine.suspend_cancelled").is_empty());
    assert!(lines(&sandbox, "systemctl").is_empty());
}
