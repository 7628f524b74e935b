//! What must hold after every fault, judged by the agents' own notes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Night;
use crate::support::until;

/// `open` is the turn that stands still meanwhile; without one, the night is over.
pub fn check(night: &Night, open: Option<&str>) {
    no_post_is_lost_or_doubled(night);
    no_cost_is_lost(night);
    until("the processes of earlier turns to end", || {
        turns_with_a_process(night).iter().all(|turn| Some(turn.as_str()) == open)
    });
    for run in (night.scenario.runs)(night) {
        let locks = below(&run.tree.join(".git"))
            .into_iter()
            .filter(|it| it.extension() == Some("lock".as_ref()));
        assert_eq!(Vec::from_iter(locks), [] as [PathBuf; 0], "a lock of git's is left");
        let names = fs::read_dir(&run.state).unwrap().map(|entry| entry.unwrap().file_name());
        let damaged: Vec<_> =
            names.filter(|name| name.to_string_lossy().contains("damaged")).collect();
        assert!(damaged.is_empty(), "whole files were set aside: {damaged:?}");
    }
}

/// Whether the turn's agent lives, and with it its keeper and its daemon.
pub fn is_running(night: &Night, turn: &str) -> bool {
    let is_open = |state: &Value| state["job"]["id"] == turn && state["job"]["cut"].is_null();
    states(night).iter().any(is_open) && turns_with_a_process(night).contains(turn)
}

fn no_post_is_lost_or_doubled(night: &Night) {
    let count = |text: &str| {
        lines(night, "thread.jsonl").iter().filter(|post| post["text"] == text).count()
    };
    if let Some((text, _)) = night.sent.iter().rfind(|(_, taken)| *taken) {
        until(text, || count(text) > 0);
    }
    let mut counts = BTreeMap::<String, u32>::new();
    for post in lines(night, "thread.jsonl").iter().filter(|post| post["from"] != "autodev") {
        *counts.entry(post["text"].as_str().unwrap().to_owned()).or_default() += 1;
    }
    let posted = night.noted("posted").into_iter().map(|text| (text, true));
    for (text, taken) in posted.chain(night.sent.clone()) {
        assert_eq!(counts.get(&text).copied().unwrap_or(0), u32::from(taken), "{text}");
    }
    assert!(
        counts.iter().all(|(text, count)| *count == 1 || !text.starts_with("Step")),
        "{counts:?}"
    );
}

fn no_cost_is_lost(night: &Night) {
    let (spans, states) = (lines(night, "turns.jsonl"), states(night));
    let by_id: BTreeMap<&str, &Value> =
        spans.iter().map(|it| (it["id"].as_str().unwrap(), it)).collect();
    assert_eq!(by_id.len(), spans.len(), "a turn is in the ledger twice");
    for turn in night.noted("paid") {
        let span =
            by_id.get(turn.as_str()).unwrap_or_else(|| panic!("{turn} is not in the ledger"));
        assert_eq!(cents(&span["usage"]["costUsd"]) + cents(&span["assumedUsd"]), 1, "{span}");
    }
    let sum = |values: &[Value], pointer| -> u64 {
        values.iter().filter_map(|value| value.pointer(pointer)).map(cents).sum()
    };
    assert_eq!(sum(&states, "/spend/costUsd"), sum(&spans, "/usage/costUsd"));
    assert_eq!(sum(&states, "/spend/assumedUsd"), sum(&spans, "/assumedUsd"));
}

/// The paid turns whose cost is only assumed.
pub struct Spent(Vec<Value>);

impl Spent {
    pub fn of(night: &Night) -> Self {
        let paid = night.noted("paid");
        let assumed = |span: &&Value| {
            span["assumedUsd"].is_number() && paid.iter().any(|id| span["id"] == **id)
        };
        Self(lines(night, "turns.jsonl").iter().filter(assumed).cloned().collect())
    }

    /// An agent that lived to report its cost has that cost, whatever the disks did.
    pub fn check_since(&self, night: &Night, may_be_cut: bool) {
        let mut new = Self::of(night).0;
        new.retain(|span| !self.0.contains(span));
        assert!(
            may_be_cut || new.is_empty(),
            "a reported cost was forgotten: {:#}",
            Value::from(new)
        );
    }
}

fn cents(dollars: &Value) -> u64 {
    (dollars.as_f64().unwrap_or(0.0) * 100.0).round() as u64
}

fn states(night: &Night) -> Vec<Value> {
    let read = |run: super::Run| {
        serde_json::from_slice(&fs::read(run.state.join("state.json")).ok()?).ok()
    };
    (night.scenario.runs)(night).into_iter().filter_map(read).collect()
}

/// The records of one file of every run. A full disk can leave a torn line, which is none.
fn lines(night: &Night, name: &str) -> Vec<Value> {
    let runs = (night.scenario.runs)(night);
    let texts: Vec<_> = runs.iter().filter_map(|run| fs::read(run.state.join(name)).ok()).collect();
    let lines = texts.iter().flat_map(|text| text.split(|byte| *byte == b'\n'));
    lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

fn turns_with_a_process(night: &Night) -> BTreeSet<String> {
    let turn_of = |pid: u32| {
        let environment = fs::read_to_string(format!("/proc/{pid}/environ")).ok()?;
        environment.split('\0').find_map(|it| it.strip_prefix("AUTODEV_TURN=")).map(str::to_owned)
    };
    night.sandbox.processes().iter().filter_map(|process| turn_of(process.pid)).collect()
}

/// The files in a git folder, its objects aside.
fn below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let inside = |path: PathBuf| if path.is_dir() { below(&path) } else { vec![path] };
    entries.filter(|path| !path.ends_with("objects")).flat_map(inside).collect()
}
