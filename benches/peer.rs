//! AutoDev beside ralph-tui, each with the same instant agent, in the same run.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::figures::Figures;
use crate::measure::median;
use crate::support::{Sandbox, finish};
use crate::turns;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peer/node_modules/.bin");
const TURNS: u32 = 60;
const ROUNDS: usize = 3;
const FLOOD_MIB: u32 = 50;

pub fn run(figures: &mut Figures) {
    let gaps = |sandbox: &Sandbox| turns::turns(sandbox).into_iter().map(|turn| turn.gap);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    // In turns, so that load falls on both alike.
    for _ in 0..ROUNDS {
        let (own, peer) = (turns::project(&[TURNS]), Sandbox::repository());
        turns::work(&own);
        ralph(&peer, TURNS);
        ours.extend(gaps(&own));
        theirs.extend(gaps(&peer));
    }
    let (ours, theirs) = (median(ours), median(theirs));
    figures.note("time between turns, AutoDev", ours, "ms");
    figures.note("time between turns, ralph-tui", theirs, "ms");
    figures.at_most("time between turns, ratio", ours / theirs, "×", 2.0);

    let (mut own, mut peer) = (turns::project(&[3]), Sandbox::repository());
    turns::flood(&mut own, FLOOD_MIB);
    turns::flood(&mut peer, FLOOD_MIB);
    turns::work(&own);
    let (ours, theirs) = (turns::own_mib(&own, "VmHWM"), ralph(&peer, 3));
    figures.note("peak memory under a 50 MiB flood, AutoDev", ours, "MiB");
    figures.note("peak memory under a 50 MiB flood, ralph-tui", theirs, "MiB");
    figures.at_most("peak memory, ratio", ours / theirs, "×", 0.12);
}

/// Has the peer work through `tasks` tasks, a commit each, and gives its peak memory in MiB.
fn ralph(sandbox: &Sandbox, tasks: u32) -> f64 {
    let task = |n| json!({"id": format!("T-{n}"), "title": "Step", "description": "Go on.", "priority": n, "passes": false});
    let list = json!({"name": "bench", "userStories": (1..=tasks).map(task).collect::<Vec<_>>()});
    sandbox.write("prd.json", list.to_string());
    sandbox.write(".ralph-tui/config.toml", "configVersion = \"2.1\"\nagent = \"claude\"\nautoCommit = true\niterationDelay = 0\nmaxIterations = 0\n");
    let script = turns::script("echo '<promise>COMPLETE</promise>'");
    let claude = sandbox.bin.join("claude");
    let version = r#"[ "$1" = --version ] && echo "2.1.0 (Claude Code)" && exit"#;
    fs::write(&claude, format!("#!/bin/bash\n{version}\n{script}\n")).unwrap();
    fs::set_permissions(claude, Permissions::from_mode(0o755)).unwrap();

    let mut peer = sandbox.command("time");
    peer.env("PATH", format!("{}:{PROGRAMS}", sandbox.env["PATH"]));
    // It can fetch a list of models, and nothing here may leave the machine.
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    peer.env("HTTPS_PROXY", format!("http://{closed}"));
    peer.args([
        "-f",
        "%M",
        "ralph-tui",
        "run",
        "--headless",
        "--no-setup",
        "--serial",
        "--prd",
        "prd.json",
    ]);
    let output = finish(peer, b"");
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    assert_eq!(turns::turns(sandbox).len() + 1, tasks as usize);
    // About one task in twenty goes without its commit, which only makes the peer look quicker.
    let commits: u32 = sandbox.git(&["rev-list", "--count", "HEAD"]).parse().unwrap();
    assert!(commits > tasks / 2, "the peer made {commits} commits");
    output.stderr.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}
