//! The tunnel, against a fake `cloudflared`.

use std::fs;
use std::path::Path;

use super::serve_log;
use crate::support::{Sandbox, until};

/// Its `$N`th start fails while there is a file `offline`, and ends once there is one `drop$N`.
const CLOUDFLARED: &str = r#"
cd "$SCRATCH"
[ "$2" = --config ] && cp "$3" config-given
echo "$$ $*" >> starts
if [ -e offline ]; then
    echo 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no route' >&2
    exit 1
fi
N=$(wc -l < starts)
echo "INF |  https://fake-$N.trycloudflare.com  |" >&2
until [ -e "drop$N" ]; do sleep 0.02; done
"#;

fn with_cloudflared() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.program("cloudflared", CLOUDFLARED);
    sandbox
}

fn starts(sandbox: &Sandbox) -> Vec<String> {
    fs::read_to_string(sandbox.scratch.join("starts")).unwrap().lines().map(Into::into).collect()
}

fn lives(start: &str) -> bool {
    Path::new("/proc").join(start.split(' ').next().unwrap()).exists()
}

#[test]
fn a_tunnel_that_drops_is_opened_again_and_ends_with_the_server() {
    let sandbox = with_cloudflared();
    let shown = sandbox.ok(&["serve", "--detach", "--port", "0", "--tunnel"]);
    let server = sandbox.server();
    assert!(shown.contains(&format!("https://fake-1.trycloudflare.com/#token={}", server.token)));
    assert!(starts(&sandbox)[0].ends_with(&format!("--url http://127.0.0.1:{}", server.port)));
    let config = fs::read_to_string(sandbox.scratch.join("config-given")).unwrap();
    assert_eq!(config, "no-autoupdate: true\n", "the user's own config is left out");
    let through = |name: &str| {
        server.status_with(&server.token, &[("Host", name), ("Origin", &format!("https://{name}"))])
    };
    assert_eq!(through("fake-1.trycloudflare.com"), 200);

    sandbox.release("drop1");
    until("a second tunnel", || sandbox.events("serve.tunnel").len() == 2);
    assert_eq!(sandbox.events("serve.tunnel_down").len(), 1);
    assert_eq!(sandbox.descriptor()["url"], "https://fake-2.trycloudflare.com");
    assert_eq!(
        [through("fake-1.trycloudflare.com"), through("fake-2.trycloudflare.com")],
        [403, 200]
    );
    assert!(!serve_log(&sandbox).contains(&server.token));

    drop(server);
    assert!(!lives(&starts(&sandbox)[1]));
}

#[test]
fn a_tunnel_that_fails_is_told_once_and_tried_until_it_opens() {
    let mut sandbox = with_cloudflared();
    sandbox.env.insert("AUTODEV_TEST_HASTE".into(), "20".into());
    sandbox.release("offline");
    let server = sandbox.serve(&["--tunnel"]);
    until("three attempts", || starts(&sandbox).len() >= 3);
    let failures = sandbox.events("serve.tunnel_failed");
    assert!(failures.len() == 1 && failures[0].to_string().contains("no route"), "{failures:?}");
    assert_eq!(server.status_with(&server.token, &[]), 200);

    fs::remove_file(sandbox.scratch.join("offline")).unwrap();
    until("the tunnel", || sandbox.descriptor()["tunnel"]["state"] == "up");
}

#[test]
fn without_cloudflared_it_says_so_and_serves_on_loopback() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("PATH".into(), sandbox.bin.display().to_string());
    let output = sandbox.run(&["serve", "--detach", "--port", "0", "--tunnel"]);
    let server = sandbox.server();
    assert!(output.stderr.contains("`cloudflared` is not on PATH"), "{output:?}");
    assert_eq!(sandbox.events("serve.tunnel_failed").len(), 1);
    assert_eq!(server.status_with(&server.token, &[]), 200);
}

#[test]
fn a_killed_server_leaves_no_tunnel_open() {
    let sandbox = with_cloudflared();
    let serve = sandbox.background(&["serve", "--port", "0", "--tunnel"]);
    serve.await_text("fake-1");
    serve.signal("KILL");
    until("the tunnel's end", || !lives(&starts(&sandbox)[0]));
}
