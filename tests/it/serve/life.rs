//! Starting and stopping the server, and its token.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::serve_log;
use crate::support::{Sandbox, finish, until};

#[test]
fn there_is_one_server_and_phones_stay_paired_across_a_stop() {
    let sandbox = Sandbox::new();
    let first = sandbox.serve(&[]);
    let described = sandbox.descriptor();
    assert_eq!(sandbox.pids("internal serve"), [first.pid as u32]);
    assert_eq!(described["url"], format!("http://127.0.0.1:{}", first.port));
    assert_eq!(sandbox.descriptor_file().metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let link = format!("http://127.0.0.1:{}/#token={}", first.port, first.token);
    for again in [&["serve"][..], &["serve", "--detach", "--lan"]] {
        let output = sandbox.run(again);
        assert!(output.stdout.contains(&link) && output.stdout.contains('█'), "{output:?}");
        assert!(output.stderr.contains("already runs"), "{output:?}");
    }
    assert_eq!(sandbox.descriptor(), described);

    let socket = first.socket(&first.token, None).unwrap();
    assert!(sandbox.ok(&["serve", "--stop"]).contains("has stopped"));
    assert!(!sandbox.descriptor_file().exists());
    socket.for_each(drop);
    assert!(sandbox.ok(&["serve", "--stop"]).contains("No phone server"));
    assert_eq!(sandbox.serve(&[]).status_with(&first.token, &[]), 200);
    assert_eq!(serve_log(&sandbox).matches("serve.started").count(), 2);
}

#[test]
fn a_stale_descriptor_is_replaced_and_its_pid_left_alone() {
    let sandbox = Sandbox::new();
    let mut bystander = sandbox.command("sleep").arg("600").spawn().unwrap();
    let stale =
        json!({"url": "http://127.0.0.1:1", "port": 1, "token": "old", "pid": bystander.id()});
    for text in [stale.to_string(), "{ torn".into()] {
        fs::write(sandbox.descriptor_file(), &text).unwrap();
        assert!(sandbox.ok(&["serve", "--stop"]).contains("No phone server"));
        fs::write(sandbox.descriptor_file(), &text).unwrap();
        let server = sandbox.serve(&[]);
        assert_eq!(server.status_with("old", &[]), 401);
        assert_eq!(server.status_with(&server.token, &[]), 200);
    }
    assert_eq!(bystander.try_wait().unwrap(), None);
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
}

#[test]
fn servers_that_start_together_agree_on_one() {
    let sandbox = Sandbox::new();
    let start = || sandbox.json(&["serve", "--detach", "--port", "0"])["link"].clone();
    let links = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(start)).map(|it| it.join().unwrap())
    });
    let server = sandbox.server();
    let link = format!("http://127.0.0.1:{}/#token={}", server.port, server.token);
    assert_eq!(links, [json!(link), json!(link), json!(link)]);
    let left = sandbox.pids("internal serve");
    assert_eq!(left, [server.pid as u32], "a loser that waits would take over after a stop");
}

#[test]
fn a_taken_port_is_named_with_the_one_used_instead() {
    let sandbox = Sandbox::new();
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = holder.local_addr().unwrap().port();
    let output = sandbox.run(&["serve", "--detach", "--port", &taken.to_string()]);
    let server = sandbox.server();
    let said = format!("Port {taken} is taken, so the phone server uses {} instead.", server.port);
    assert_eq!(sandbox.events("serve.port_taken")[0]["message"], said);
    assert!(output.stderr.contains(&said) && serve_log(&sandbox).contains(&said), "{output:?}");
    assert_eq!(server.status_with(&server.token, &[]), 200);
}

#[test]
fn rotating_unpairs_requests_and_sockets_at_once() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(&[]);
    let socket = server.socket(&server.token, None).unwrap();
    let shown = sandbox.ok(&["serve", "--rotate"]);
    assert_eq!(server.status_with(&server.token, &[]), 401);
    socket.for_each(drop);
    let second = sandbox.descriptor()["token"].as_str().unwrap().to_owned();
    assert!(shown.contains(&second));
    assert_eq!(server.status_with(&second, &[]), 200);

    drop(server);
    sandbox.ok(&["serve", "--rotate"]);
    assert_eq!(sandbox.serve(&[]).status_with(&second, &[]), 401);
}

#[test]
fn in_the_foreground_a_signal_ends_it_cleanly_and_a_log_gets_no_token() {
    let sandbox = Sandbox::new();
    for signal in ["INT", "TERM"] {
        let mut serve = sandbox.background(&["serve", "--port", "0"]);
        let shown = serve.await_text("Only this machine");
        assert!(!shown.contains("token"), "{shown}");
        serve.signal(signal);
        assert_eq!(serve.exit_code(), Some(0));
        assert!(!sandbox.descriptor_file().exists());
    }
}

#[test]
fn lan_warns_and_takes_addresses_but_no_names() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(&["serve", "--detach", "--port", "0", "--lan"]);
    let server = sandbox.server();
    assert!(output.stderr.contains("unencrypted"), "{output:?}");
    assert_eq!(server.status_with(&server.token, &[("Host", "192.168.1.20:4717")]), 200);
    assert_eq!(server.status_with(&server.token, &[("Host", "other.example")]), 403);
}

#[test]
fn outside_any_project_it_logs_to_the_machines_folder() {
    let sandbox = Sandbox::bare();
    let mut serve = sandbox.autodev(&["serve", "--detach", "--port", "0"]);
    serve.current_dir(&sandbox.home);
    assert_eq!(finish(serve, b"").code, Some(0));
    let server = sandbox.server();
    assert_eq!(server.post("workspaces", "").ok(), json!([]));
    let log = sandbox.home.join(".autodev/logs/serve.log");
    until("the log", || fs::read_to_string(&log).unwrap().contains("serve.started"));
}
