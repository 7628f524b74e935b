//! The run's changes, as an auditor is shown them.

use std::ops::ControlFlow;

use super::review::{Diff, FileChange, Review};
use crate::git::repository::Repository;
use crate::model::{Result, Snapshot, text};
use crate::store::Store;

#[derive(Debug, Default)]
pub struct AuditDiff {
    /// A line for each changed file.
    pub files: String,
    pub changed_tests: Vec<String>,
    /// Tests first, cut to size.
    pub patch: String,
}

/// All that `commit` would land, or with none what the run changed up to `to`. It has a patch of at most `max_bytes`.
pub fn audit_diff(
    store: &Store,
    commit: Option<&str>,
    to: &Snapshot,
    max_bytes: usize,
) -> Result<AuditDiff> {
    let review = Review::open(store)?;
    // An audit can do without the diff, and a damaged object store must not end the run.
    Ok(for_auditor(&review, commit, to, max_bytes).unwrap_or_else(|error| AuditDiff {
        files: format!("The diff cannot be shown, so read `git log -p` instead. {}", error.message),
        ..AuditDiff::default()
    }))
}

fn for_auditor(
    review: &Review,
    commit: Option<&str>,
    to: &Snapshot,
    max_bytes: usize,
) -> Result<AuditDiff> {
    const LISTED: usize = 500;
    let first = review.history.first(&review.run);
    let mut diff = match commit {
        Some(commit) => review.of_commit(&Repository::open(&review.store)?, Some(commit))?,
        None => review.between(first.as_ref().unwrap_or(to), Some(to))?,
    };
    // Such as a `.env` whose ignore rule the team removed: its text must not reach a vendor.
    let private = |file: &mut FileChange| file.is_users(&review.run) || file.flag.is_some();
    let withheld: Vec<FileChange> = diff.files.extract_if(.., private).collect();
    let mut lines: Vec<String> = diff.files.iter().take(LISTED).map(line).collect();
    if diff.files.len() > LISTED {
        lines.push(format!("and {}", text::counted(diff.files.len() - LISTED, "more file")));
    }
    let (swept, mut own): (Vec<_>, Vec<_>) =
        withheld.into_iter().partition(|file| file.flag.is_some());
    if commit.is_some()
        && let Ok(all) = review.between(first.as_ref().unwrap_or(to), Some(to))
    {
        own = all.files.into_iter().filter(|file| file.exact.overlaps(&review.run.own)).collect();
    }
    for (what, files) in [
        ("The user's own, not committed and not shown", own),
        ("Committed by mistake, and not shown", swept),
    ] {
        let names = text::some_of(files.iter().map(|file| text::headline(&file.path, 500)));
        lines.extend((!files.is_empty()).then(|| format!("{what}: {names}")));
    }
    if review.run.first_is_late && commit.is_none() {
        lines.push(
            "The earlier checkpoints of this run were lost: see `git log -p` for that work.".into(),
        );
    }
    let tests = diff.files.iter().filter(|file| file.is_test).take(LISTED);
    Ok(AuditDiff {
        files: lines.join("\n"),
        changed_tests: tests.map(|file| text::headline(&file.path, 500)).collect(),
        patch: excerpt(review, &diff, max_bytes)?,
    })
}

fn line(file: &FileChange) -> String {
    format!(
        "{} {} ({})",
        file.status.label(),
        file.path.replace(char::is_control, " "),
        file.amount()
    )
}

/// The patch within `max_bytes`. One huge file, such as a lock file, cannot crowd out the rest.
fn excerpt(review: &Review, diff: &Diff, max_bytes: usize) -> Result<String> {
    const FILE_CUT: &str = "[… the rest of this file's diff is cut; read the file …]\n";
    const CUT: &str = "[… the rest of the diff is cut; read the files …]\n";
    let share = max_bytes / diff.files.len().clamp(1, 4);
    let (mut patch, mut file_bytes) = (String::new(), 0);
    review.stream(diff, &mut |line| {
        if line.starts_with(b"diff --git ") {
            file_bytes = 0;
        } else if file_bytes > share {
            return ControlFlow::Continue(());
        }
        file_bytes += line.len();
        let text = if file_bytes > share { FILE_CUT.into() } else { String::from_utf8_lossy(line) };
        if patch.len() + text.len() + CUT.len() > max_bytes {
            patch.push_str(CUT);
            return ControlFlow::Break(());
        }
        patch.push_str(&text);
        ControlFlow::Continue(())
    })?;
    Ok(patch)
}

/// What the team changed between two checkpoints, in at most `max_bytes`.
pub fn patch_between(store: &Store, from: &Snapshot, to: &Snapshot, max_bytes: usize) -> String {
    let read = || {
        let review = Review::open(store)?;
        let mut diff = review.between(from, Some(to))?;
        diff.files.retain(|file| !file.exact.overlaps(&review.run.own));
        let mut patch = String::new();
        review.stream(&diff, &mut |line| {
            patch += &String::from_utf8_lossy(line);
            if patch.len() > max_bytes {
                std::ops::ControlFlow::Break(())
            } else {
                std::ops::ControlFlow::Continue(())
            }
        })?;
        Ok(patch)
    };
    read().unwrap_or_else(|error: crate::Error| format!("It cannot be shown. {}", error.message))
}
