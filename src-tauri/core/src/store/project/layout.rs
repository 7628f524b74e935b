//! Which names belong to the machine, for where they share `.autodev/` with a person's files.

use std::path::Path;

pub(in crate::store) const LOCKS: &str = "locks";
pub const LEFT_OUT: &str = "left-out";
pub const BROWSER_PROFILE: &str = "browser-profile";
pub(in crate::store) const CHECKPOINT_STORE: &str = "checkpoints.git";
pub const CEILINGS: &str = "ceilings.json";
pub const MEMORY_SPARE: &str = "memory.spare.md";
pub(in crate::store) const PINNED: &str = "pinned.json";
pub(in crate::store) const PINNED_SPARE: &str = "pinned.spare.json";

/// Everything that a state folder can hold.
const MACHINE_FILES: &[&str] = &[
    "activity.json",
    "attachments",
    BROWSER_PROFILE,
    CHECKPOINT_STORE,
    CEILINGS,
    "checkpoints.git.new",
    "check-logs",
    "checkpoints.json",
    "control.json",
    "cursors.json",
    "daemon.pid",
    "events.jsonl",
    "git.json",
    "inbox.json",
    LOCKS,
    "logs",
    MEMORY_SPARE,
    "meter.json",
    LEFT_OUT,
    "nested-repositories",
    "new-run.json",
    "notices.json",
    PINNED,
    PINNED_SPARE,
    "project.json",
    "proof.json",
    "pull-request.json",
    "reserve",
    "sessions.json",
    "state.json",
    "thread.jsonl",
    "turn.json",
    "turns.jsonl",
];

/// The names in `folder`, in order.
pub(in crate::store) fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The names in `folder` that are the machine's, with their older, damaged and unfinished copies.
pub(in crate::store) fn machine_names_in(folder: &Path) -> Vec<String> {
    let mut names = names_in(folder);
    names.retain(|name| is_machines(name));
    names
}

pub(in crate::store) fn is_machines(name: &str) -> bool {
    let mut suffixes = MACHINE_FILES.iter().filter_map(|own| name.strip_prefix(own));
    suffixes.any(|it| matches!(it, "" | ".1" | ".tmp") || it.starts_with(".damaged"))
}
