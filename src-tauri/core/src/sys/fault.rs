//! Where tests of a debug build make the disk fail.
//!
//! `AUTODEV_TEST_FAULT=fail:N` fails the process's Nth disk operation and `kill:N` ends the
//! process there, with exit code 137. `full:PATH` is a full disk for as long as `PATH` exists.
//! `git-fail:N` and `git-kill:N` count git commands in place of disk operations.

use std::io;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

static PLAN: LazyLock<Option<String>> =
    LazyLock::new(|| cfg!(debug_assertions).then(|| std::env::var("AUTODEV_TEST_FAULT").ok())?);
static OPERATIONS: AtomicU64 = AtomicU64::new(0);

/// Stands before each step that changes the disk.
pub(super) fn point() -> io::Result<()> {
    strike(PLAN.as_deref().filter(|plan| !plan.starts_with("git-")))
}

/// Stands before each git command.
pub fn git_point() -> io::Result<()> {
    strike(PLAN.as_deref().and_then(|plan| plan.strip_prefix("git-")))
}

fn strike(plan: Option<&str>) -> io::Result<()> {
    let Some((mode, argument)) = plan.and_then(|plan| plan.split_once(':')) else {
        return Ok(());
    };
    let due = argument.parse() == Ok(OPERATIONS.fetch_add(1, Ordering::Relaxed) + 1);
    match mode {
        "kill" if due => std::process::exit(137),
        "fail" if due => {
            eprintln!("injected fault");
            Err(io::Error::other("injected fault"))
        }
        "full" if std::path::Path::new(argument).exists() => Err(io::ErrorKind::StorageFull.into()),
        _ => Ok(()),
    }
}
