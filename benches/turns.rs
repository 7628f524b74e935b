//! An instant agent that changes one file and notes the time, and what can be read from its notes.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Sandbox;

/// A turn of bash that ends with `ending`. Turn `$FLOOD_AT` first prints `$FLOOD_MIB` MiB.
/// It starts no program outside its two stamps, so the time between them is all the runner's.
pub fn script(ending: &str) -> String {
    format!(
        r#"BEGAN=$EPOCHREALTIME
        PROMPT_BYTES=$(wc -c)
        N=0; [ -e "$SCRATCH/n" ] && read N < "$SCRATCH/n"; N=$((N + 1)); echo $N > "$SCRATCH/n"
        echo $N > work.txt
        [ "$N" = "${{FLOOD_AT:-}}" ] && yes "{line}" | head -c $((FLOOD_MIB * 1048576)) && echo
        {ending}
        echo "$BEGAN $EPOCHREALTIME $PROMPT_BYTES" >> "$SCRATCH/stamps""#,
        line = "An ordinary line of an agent's output. ".repeat(3)
    )
}

/// A project whose one participant runs [`script`], and hands over to the user at `last_turns`.
pub fn project(last_turns: &[u32]) -> Sandbox {
    let sandbox = Sandbox::new().unconfined();
    let last: Vec<String> = last_turns.iter().map(u32::to_string).collect();
    let ending = format!(
        r#"case $N in {}) NEXT=user;; *) NEXT=solo;; esac
        "$AUTODEV_BIN" tool post "{{\"text\": \"Step $N\", \"next\": \"$NEXT\"}}" >/dev/null
        echo '{{"costUsd": 0.001, "inputTokens": 10, "outputTokens": 1}}'"#,
        last.join("|")
    );
    let provider = json!({"kind": "command", "command": ["bash", "-c", script(&ending)]});
    sandbox.agent("solo", "", "");
    sandbox.configure(json!({"limits": {"maxTurns": null}, "providers": {"solo": provider}}));
    sandbox
}

pub fn flood(sandbox: &mut Sandbox, mib: u32) {
    sandbox.env.extend([("FLOOD_AT".into(), "2".into()), ("FLOOD_MIB".into(), mib.to_string())]);
}

/// Works until the agent hands over, and leaves the daemon alive and idle.
pub fn work(sandbox: &Sandbox) {
    let state = sandbox.state_dir().join("state.json");
    sandbox.ok(&["send", "Go on."]);
    sandbox.ok(&["start"]);
    // Rarely, and without starting a program, so that the looking does not disturb the measure.
    let deadline = Instant::now() + Duration::from_secs(30 * 60);
    loop {
        let state: Value = serde_json::from_slice(&fs::read(&state).unwrap()).unwrap();
        if state["status"] == "awaiting_user" {
            return;
        }
        assert_eq!(state["status"], "running", "{}", state["reason"]);
        assert!(Instant::now() < deadline, "the agent did not hand over within half an hour");
        std::thread::sleep(Duration::from_millis(250));
    }
}

pub struct Turn {
    /// Milliseconds from the end of the agent before to the start of this one.
    pub gap: f64,
    pub prompt_bytes: f64,
}

/// Every turn but the first.
pub fn turns(sandbox: &Sandbox) -> Vec<Turn> {
    let stamps = fs::read_to_string(sandbox.scratch.join("stamps")).unwrap();
    let numbers = |line: &str| line.split(' ').map(|it| it.parse().unwrap()).collect();
    let stamps: Vec<Vec<f64>> = stamps.lines().map(numbers).collect();
    let turn =
        |pair: &[Vec<f64>]| Turn { gap: (pair[1][0] - pair[0][1]) * 1e3, prompt_bytes: pair[1][2] };
    stamps.windows(2).map(turn).collect()
}

/// The pids of the supervisor and the daemon.
pub fn own_pids(sandbox: &Sandbox) -> [u32; 2] {
    ["internal supervise", "internal daemon"].map(|role| sandbox.pids(role)[0])
}

/// The sum of a field of `/proc/PID/status`, such as `VmHWM`, over the supervisor and the daemon.
pub fn own_mib(sandbox: &Sandbox, field: &str) -> f64 {
    let kib = |pid| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap()
    };
    own_pids(sandbox).map(kib).iter().sum::<f64>() / 1024.0
}
