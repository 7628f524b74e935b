//! The phone server's memory must stay small with many clients, and with one that has stalled.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};

use crate::figures::Figures;
use crate::support::Sandbox;
use crate::support::server::Server;

const CLIENTS: usize = 20;
const WARM_UP: Duration = Duration::from_secs(20);
const STALL: Duration = Duration::from_secs(60);
/// Posts of 2 KB, ten a second, in turns that never let the run rest.
const AGENT: &str =
    r#"for _ in $(seq 20); do post "$(printf '%02000d' $N)"; sleep 0.1; done; echo $N > work.txt"#;

pub fn run(figures: &mut Figures) {
    let sandbox = Sandbox::new().unconfined();
    sandbox.agent("builder", "", AGENT).ok(&["send", "Keep going."]);
    sandbox.ok(&["start"]);
    let (server, reads) = (sandbox.serve(&[]), AtomicU64::new(0));
    figures.note("with no client", mib(&server, "VmRSS:"), "MiB");
    std::thread::scope(|scope| {
        for _ in 0..CLIENTS {
            scope.spawn(|| follow(&server, &reads));
        }
        std::thread::sleep(WARM_UP);
        let (before, stalled) = (mib(&server, "VmRSS:"), server.socket(&server.token, None));
        std::thread::sleep(STALL);
        let (after, peak) = (mib(&server, "VmRSS:"), mib(&server, "VmHWM:"));
        let status = sandbox.status()["status"].clone();
        // Closes the sockets, which ends the clients.
        sandbox.ok(&["stop"]);
        sandbox.ok(&["serve", "--rotate"]);
        assert!(status == "running" && stalled.is_ok());
        figures.at_most("peak, with 20 clients following a run", peak, "MiB", 40.0);
        figures.at_most(
            "growth in a minute, with one more that reads nothing",
            after - before,
            "MiB",
            2.0,
        );
    });
    figures.note("calls answered", reads.into_inner() as f64, "");
}

/// Reads again what each change names, as the page does.
fn follow(server: &Server, reads: &AtomicU64) {
    for change in server.socket(&server.token, None).unwrap() {
        let answer = match change["topic"].as_str() {
            Some("thread") => server.call("thread", json!({"limit": 10})),
            Some("status") => server.call("status", Value::Null),
            _ => continue,
        };
        reads.fetch_add(u64::from(answer.status == 200), Relaxed);
    }
}

fn mib(server: &Server, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.pid)).unwrap();
    let kib = status.split(field).nth(1).and_then(|rest| rest.split_whitespace().next());
    kib.unwrap().parse::<f64>().unwrap() / 1024.0
}
