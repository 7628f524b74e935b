//! How changed files read in a terminal, and the progress of a slow checkpoint.

use std::io::IsTerminal;
use std::time::Duration;

use autodev_core::model::{DiffStat, text};
use console::style;
use indicatif::ProgressBar;

/// "3 files +12 -4".
pub fn stat(stat: &DiffStat) -> String {
    let (inserted, deleted) = (format!("+{}", stat.insertions), format!("-{}", stat.deletions));
    format!(
        "{} {} {}",
        text::counted(stat.files, "file"),
        style(inserted).green(),
        style(deleted).red()
    )
}

/// Runs `work`, showing what it reports: on a spinner at a terminal, and otherwise just once.
pub fn with_progress<T>(work: impl FnOnce(&mut dyn FnMut(&str)) -> T) -> T {
    let (spinner, mut told) = (ProgressBar::new_spinner(), false);
    let answer = work(&mut |line| {
        if std::io::stderr().is_terminal() {
            spinner.enable_steady_tick(Duration::from_millis(100));
            spinner.set_message(line.to_owned());
        } else if !std::mem::replace(&mut told, true) {
            eprintln!("{line}");
        }
    });
    spinner.finish_and_clear();
    answer
}
