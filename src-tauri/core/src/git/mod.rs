//! Checkpoints, restores, the run's commits, and landing them.
//!
//! The user's repository is asked which files count. Their bytes are kept in a repository of
//! AutoDev's own, the vault, so a checkpoint or a restore only ever reads the user's.

mod branch;
mod capture;
mod cautions;
mod command;
mod commit;
pub mod diff;
pub mod history;
mod ignore;
pub mod land;
mod path;
mod plan;
mod record;
mod repository;
pub mod restore;
pub mod review;
mod run;
pub mod scan;
pub mod summary;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod upkeep;
mod vault;
mod workspace;
pub mod worktree;

pub use cautions::cautions;
pub use record::Work;
pub use review::audit_diff;
pub use workspace::{Taken, Workspace};

/// Is told, in a line for people, how a slow step is getting on.
pub type Progress<'a> = &'a mut dyn FnMut(&str);

/// Makes `folder` a repository. It needs no trust, since there is no repository to obey yet.
pub fn init(folder: &std::path::Path) -> crate::Result<()> {
    command::Git::new(folder, &[], "init").arg("--quiet").run().map(drop)
}

/// Runs two jobs at once, `here` on this thread.
fn side_by_side<A, B: Send>(here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let there = scope.spawn(there);
        (here(), there.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The first few of `names`, and how many more there are.
fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(5).map(|name| name.to_string()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
