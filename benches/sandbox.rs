//! What confinement adds to the start of a turn.

use serde_json::{Value, json};

use crate::figures::Figures;
use crate::measure::{median, milliseconds};
use crate::support::Sandbox;
use crate::turns;

const ROUNDS: u32 = 3;
const TURNS: u32 = 20;
const TARGET_MS: f64 = 25.0;

fn project(mode: &str, network: Value) -> Sandbox {
    let sandbox = turns::project(&Vec::from_iter((1..=ROUNDS).map(|round| round * TURNS)));
    // Each folder that is there is one more mount, so the home has a developer's usual ones.
    let usual = ".ssh .gnupg .aws .docker .mozilla .config/gh .config/chromium .cargo/registry .cargo/git .npm .claude .codex";
    usual.split(' ').for_each(|it| std::fs::create_dir_all(sandbox.home.join(it)).unwrap());
    sandbox.configure(
        json!({"sandbox": {"mode": mode, "network": network, "writable": [sandbox.scratch]}}),
    );
    sandbox
}

/// The median milliseconds from one agent's end to the next one's start, within each round.
fn gap(sandbox: &Sandbox) -> f64 {
    let within_a_round = turns::turns(sandbox).into_iter().zip(1..).filter(|(_, n)| n % TURNS != 0);
    median(within_a_round.map(|(turn, _)| turn.gap).collect())
}

pub fn run(figures: &mut Figures) {
    let all =
        [project("off", json!("open")), project("on", json!("open")), project("on", json!([]))];
    for _ in 0..ROUNDS {
        all.iter().for_each(turns::work);
    }
    let [off, open, listed] = all.each_ref().map(gap);
    let mut bare = all[0].command("bwrap");
    bare.args(["--ro-bind", "/", "/", "true"]);
    let bare = (0..TURNS).map(|_| milliseconds(|| assert!(bare.status().unwrap().success())));
    figures.note("a bare `bwrap true`", median(bare.collect()), "ms");
    figures.note("between two turns, unconfined", off, "ms");
    figures.at_most("added by the sandbox", open - off, "ms", TARGET_MS);
    figures.at_most("added by the sandbox with a domain list", listed - off, "ms", TARGET_MS);
}
