//! Past runs: the folders beside a project's state folder that `new-run` fills.

use std::path::PathBuf;

use chrono::NaiveDate;

use super::Store;

impl Store {
    /// The folders of this project's past runs, the oldest first.
    pub fn archives(&self) -> Vec<PathBuf> {
        let beside = self.state_dir().parent().and_then(|parent| parent.read_dir().ok());
        let mut archives: Vec<_> = beside
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .filter_map(|entry| {
                let order = order(&self.run_id(&entry.file_name().to_string_lossy())?)?;
                Some((order, entry.path()))
            })
            .collect();
        archives.sort();
        archives.into_iter().map(|(_, path)| path).collect()
    }

    /// What follows `.run-` in the name of one of this project's archives.
    fn run_id(&self, folder: &str) -> Option<String> {
        let own = self.state_dir().file_name()?.to_string_lossy();
        Some(folder.strip_prefix(&*own)?.strip_prefix(".run-")?.to_owned())
    }
}

/// The day and the number in an id such as `2026-03-01` or `2026-03-01-2`.
fn order(id: &str) -> Option<(NaiveDate, u32)> {
    match NaiveDate::parse_and_remainder(id, "%Y-%m-%d").ok()? {
        (day, "") => Some((day, 1)),
        (day, number) => Some((day, number.strip_prefix('-')?.parse().ok()?)),
    }
}
