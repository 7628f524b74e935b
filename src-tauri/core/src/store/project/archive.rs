//! Past runs: the folders beside a project's state folder that `new-run` fills.

use std::path::PathBuf;

use chrono::{Local, NaiveDate};

use super::layout;
use crate::model::{Error, Result};
use crate::store::Store;
use crate::sys::{clock, disk};

const DAY: &str = "%Y-%m-%d";

impl Store {
    /// The ids of this project's past runs, such as `2026-03-01-2`, the oldest first.
    pub fn past_runs(&self) -> Vec<String> {
        let prefix = self.archive_dir("");
        let (Some(beside), Some(prefix)) = (prefix.parent(), prefix.file_name()) else {
            return Vec::new();
        };
        let mut ids: Vec<String> = layout::names_in(beside)
            .iter()
            .filter_map(|name| name.strip_prefix(prefix.to_str()?))
            .filter(|id| order(id).is_some() && self.is_archive(id))
            .map(str::to_owned)
            .collect();
        ids.sort_by_key(|id| order(id));
        ids
    }

    /// The project with a past run's folder as its state folder, for reading.
    pub fn past_run(&self, id: &str) -> Result<Self> {
        if order(id).is_none() || !self.is_archive(id) {
            let message = format!("There is no past run `{id}`.");
            return Err(Error::not_found(message, "Pick one from the list of past runs."));
        }
        Ok(self.with_state_dir(self.archive_dir(id)))
    }

    pub(in crate::store) fn archive_dir(&self, id: &str) -> PathBuf {
        disk::suffixed(self.state_dir(), &format!(".run-{id}"))
    }

    /// Today, numbered past every run that was put away today.
    pub(in crate::store) fn next_run_id(&self) -> String {
        let today = clock::now().with_timezone(&Local).date_naive();
        let todays = self.past_runs().into_iter().filter_map(|id| order(&id));
        let last = todays.filter(|(day, _)| *day == today).map(|(_, number)| number).max();
        let id = |number| match number {
            1 => today.format(DAY).to_string(),
            _ => format!("{}-{number}", today.format(DAY)),
        };
        let mut number = u64::from(last.unwrap_or(0)) + 1;
        while self.archive_dir(&id(number)).symlink_metadata().is_ok() {
            number += 1;
        }
        id(number)
    }

    fn is_archive(&self, id: &str) -> bool {
        self.archive_dir(id).symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
    }
}

/// The day and the number in a past run's id; `None` for any other text.
pub(in crate::store) fn order(id: &str) -> Option<(NaiveDate, u32)> {
    match NaiveDate::parse_and_remainder(id, DAY).ok()? {
        (day, "") => Some((day, 1)),
        (day, number) => Some((day, number.strip_prefix('-')?.parse().ok()?)),
    }
}
