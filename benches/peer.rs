//! AutoDev beside ralph-tui, each with the same instant agent, in the same run.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::figures::Figures;
use crate::measure::{median, milliseconds};
use crate::support::{Sandbox, finish};
use crate::turns;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peer/node_modules/.bin");
const COMPLETE: &str = "echo '<promise>COMPLETE</promise>'";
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
    figures.at_most("time between turns, ratio", ours / theirs, "×", 1.0);

    let (mut own, mut peer) = (turns::project(&[3]), Sandbox::repository());
    turns::flood(&mut own, FLOOD_MIB);
    turns::flood(&mut peer, FLOOD_MIB);
    turns::work(&own);
    let (ours, theirs) = (turns::own_mib(&own, "VmHWM"), ralph(&peer, 3));
    figures.note("peak memory under a 50 MiB flood, AutoDev", ours, "MiB");
    figures.note("peak memory under a 50 MiB flood, ralph-tui", theirs, "MiB");
    figures.at_most("peak memory, ratio", ours / theirs, "×", 0.08);
}

pub fn parallel(figures: &mut Figures) {
    const TASKS: u32 = 8;
    let landed = |sandbox: &Sandbox| {
        sandbox.git(&["ls-tree", "--name-only", "HEAD"]).matches("step-").count() as u32
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let own = Sandbox::with_lanes(4).unconfined();
        for n in 0..TASKS {
            own.add_task(&format!("step-{n}"), &[], "sleep 3; work; claim");
        }
        ours.push(milliseconds(|| (own.run_tasks(), own.ok(&["task", "land", "--all"]))));
        assert_eq!(landed(&own), TASKS);

        let peer = Sandbox::repository();
        let script = "cat > /dev/null; sleep 3; echo $$ > step-$$.txt";
        let mut command = peer_on(&peer, TASKS, &format!("{script}; {COMPLETE}"));
        // Its parallel mode refuses a tracked file that is edited, and it edits the list.
        peer.write(".git/info/exclude", "prd.json\n.ralph-tui\n");
        command.args(["--parallel", "4", "--direct-merge"]);
        theirs.push(milliseconds(|| assert_eq!(finish(command, b"").code, Some(0))));
        assert!(landed(&peer) > TASKS / 2, "the peer landed {} tasks", landed(&peer));
    }
    let (ours, theirs) = (median(ours), median(theirs));
    figures.note("eight tasks, landed, AutoDev", ours / 1000.0, "s");
    figures.note("eight tasks, landed, ralph-tui", theirs / 1000.0, "s");
    figures.at_most("eight tasks, landed, ratio", ours / theirs, "×", 1.0);
}

/// Has the peer work through `tasks` tasks, a commit each, and gives its peak memory in MiB.
fn ralph(sandbox: &Sandbox, tasks: u32) -> f64 {
    let mut peer = peer_on(sandbox, tasks, &turns::script(COMPLETE));
    peer.arg("--serial");
    let output = finish(peer, b"");
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    assert_eq!(turns::turns(sandbox).len() + 1, tasks as usize);
    // About one task in twenty goes without its commit, which only makes the peer look quicker.
    let commits: u32 = sandbox.git(&["rev-list", "--count", "HEAD"]).parse().unwrap();
    assert!(commits > tasks / 2, "the peer made {commits} commits");
    output.stderr.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// The peer's command for `tasks` tasks with `script` as its agent, under GNU time.
fn peer_on(sandbox: &Sandbox, tasks: u32, script: &str) -> Command {
    let task = |n| json!({"id": format!("T-{n}"), "title": "Step", "description": "Go on.", "priority": n, "passes": false});
    let list = json!({"name": "bench", "userStories": (1..=tasks).map(task).collect::<Vec<_>>()});
    sandbox.write("prd.json", list.to_string());
    sandbox.write(".ralph-tui/config.toml", "configVersion = \"2.1\"\nagent = \"claude\"\nautoCommit = true\niterationDelay = 0\nmaxIterations = 0\n");
    let claude = sandbox.bin.join("claude");
    let version = r#"[ "$1" = --version ] && echo "2.1.0 (Claude Code)" && exit"#;
    fs::write(&claude, format!("#!/bin/bash\n{version}\n{script}\n")).unwrap();
    fs::set_permissions(claude, Permissions::from_mode(0o755)).unwrap();

    let mut peer = sandbox.command("time");
    peer.env("PATH", format!("{}:{PROGRAMS}", sandbox.env["PATH"]));
    // It can fetch a list of models, and nothing here may leave the machine.
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    peer.env("HTTPS_PROXY", format!("http://{closed}"));
    peer.args(["-f", "%M", "ralph-tui", "run", "--headless", "--no-setup", "--prd", "prd.json"]);
    peer
}
