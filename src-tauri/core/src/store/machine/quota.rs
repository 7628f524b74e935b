//! `quota.jsonl`: a line for each call to a provider, from every project of the machine.
//! It never rotates, so it is only ever read from its end.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Outcome, QuotaWindow, Result, Timestamp, Usage, limit_key};
use crate::store::Machine;
use crate::store::io::jsonl;
use crate::sys::clock;
use crate::sys::disk::Durability;

pub const NAME: &str = "quota.jsonl";

/// Thousands of calls. A limit that is further back is learnt again, at the price of one call.
const RECENT_BYTES: u64 = 1024 * 1024;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Measurement {
    pub ts: Timestamp,
    pub provider: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(default)]
    pub outcome: Ended,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resets_at: Option<Timestamp>,
    /// The one model that a limit covers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub windows: Vec<QuotaWindow>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ended {
    Done,
    Limited,
    Outage,
    /// No call: the user said that what is known of this provider no longer holds.
    Cleared,
    #[default]
    #[serde(other)]
    Failed,
}

impl Machine {
    pub fn record_quota(
        &self,
        provider: &str,
        project: &Path,
        outcome: &Outcome,
        usage: Option<&Usage>,
        windows: &[QuotaWindow],
    ) -> Result<()> {
        let (outcome, resets_at, model) = match outcome {
            Outcome::Done | Outcome::BudgetSpent => (Ended::Done, None, None),
            Outcome::Limited { resets_at, model, .. } => {
                (Ended::Limited, *resets_at, model.clone())
            }
            Outcome::Outage { .. } => (Ended::Outage, None, None),
            _ => (Ended::Failed, None, None),
        };
        self.append_quota(Measurement {
            project: Some(project.to_string_lossy().into_owned()),
            resets_at,
            model,
            usage: usage.copied(),
            windows: windows.to_vec(),
            ..Measurement::now(provider, outcome)
        })
    }

    pub fn clear_quota(&self, provider: &str) -> Result<()> {
        self.append_quota(Measurement::now(provider, Ended::Cleared))
    }

    pub fn quota_newest_first(&self) -> impl Iterator<Item = Measurement> + use<> {
        jsonl::newest_first(&self.file(NAME))
    }

    fn append_quota(&self, measurement: Measurement) -> Result<()> {
        let _lock = self.lock()?;
        jsonl::append(&self.file(NAME), &[measurement], Durability::Synced)
    }
}

impl Measurement {
    fn now(provider: &str, outcome: Ended) -> Self {
        Self { ts: clock::now(), provider: provider.to_owned(), outcome, ..Self::default() }
    }
}

/// The last that is known of one provider.
#[derive(Clone, Debug, Default)]
pub struct QuotaState {
    pub measured_at: Timestamp,
    /// No call has worked since one met a limit.
    pub refusing: bool,
    pub resets_at: Option<Timestamp>,
    pub windows: Vec<QuotaWindow>,
    /// When the limits end that single models have met.
    model_resets: BTreeMap<String, Timestamp>,
    cleared_at: Option<Timestamp>,
}

impl QuotaState {
    fn take(&mut self, measurement: Measurement) {
        let Measurement { ts, outcome, resets_at, model, windows, .. } = measurement;
        self.measured_at = ts;
        match (outcome, model) {
            (Ended::Cleared, _) => {
                *self = Self { measured_at: ts, cleared_at: Some(ts), ..Self::default() };
            }
            (Ended::Limited, Some(model)) => {
                self.model_resets.extend(resets_at.map(|at| (model, at)))
            }
            (Ended::Done | Ended::Limited, _) => {
                (self.refusing, self.resets_at) = (outcome == Ended::Limited, resets_at);
            }
            _ => {}
        }
        // A call to one model says nothing of another's windows.
        self.windows.retain(|old| windows.iter().all(|new| new.model != old.model));
        self.windows.extend(windows);
        self.windows.sort_by(|a, b| a.model.cmp(&b.model));
    }

    fn full_windows(&self, max_percent: Option<f64>) -> impl Iterator<Item = &QuotaWindow> {
        self.windows
            .iter()
            .filter(move |window| max_percent.is_some_and(|max| window.used_percent >= max))
    }

    /// When its limit and every window that is `max_percent` full will have reset, if that is known.
    pub fn limited_until(&self, max_percent: Option<f64>, now: Timestamp) -> Option<Timestamp> {
        let of_account = self.full_windows(max_percent).filter(|window| window.model.is_none());
        let resets = of_account.filter_map(|window| window.resets_at);
        resets.chain(self.resets_at).max().filter(|until| *until > now)
    }

    /// Like [`Self::limited_until`], for each model that has a limit of its own.
    pub fn limited_models(
        &self,
        max_percent: Option<f64>,
        now: Timestamp,
    ) -> BTreeMap<String, Timestamp> {
        let of_model = |window: &QuotaWindow| window.model.clone().zip(window.resets_at);
        let mut resets = self.model_resets.clone();
        for (model, reset) in self.full_windows(max_percent).filter_map(of_model) {
            resets.entry(model).and_modify(|known| *known = reset.max(*known)).or_insert(reset);
        }
        resets.retain(|_, until| *until > now);
        resets
    }
}

/// Follows the ledger, reading only what was added since it last looked.
pub struct Limits {
    path: PathBuf,
    /// The file's length at the last look, and the end of the last whole line in it.
    length: u64,
    read: u64,
    states: BTreeMap<String, QuotaState>,
}

impl Limits {
    pub fn new(machine: &Machine) -> Self {
        Self { path: machine.file(NAME), length: 0, read: 0, states: BTreeMap::new() }
    }

    /// The providers that are known to be limited, or single models of theirs, and until when.
    pub fn limited(
        &mut self,
        max_percent: Option<f64>,
        now: Timestamp,
    ) -> BTreeMap<String, Timestamp> {
        let mut limited = BTreeMap::new();
        for (id, state) in self.states() {
            limited.extend(state.limited_until(max_percent, now).map(|until| (id.clone(), until)));
            let models = state.limited_models(max_percent, now).into_iter();
            limited.extend(models.map(|(model, until)| (limit_key(id, Some(&model)), until)));
        }
        limited
    }

    /// Whether, at the last look, the user had cleared the limit kept as `key` since `time`.
    pub fn cleared_since(&self, key: &str, time: Timestamp) -> bool {
        let state = self.states.get(key).or_else(|| self.states.get(key.split_once('/')?.0));
        state.is_some_and(|state| state.cleared_at >= Some(time))
    }

    pub fn states(&mut self) -> &BTreeMap<String, QuotaState> {
        let length = self.path.metadata().map_or(0, |metadata| metadata.len());
        if length < self.length {
            self.states.clear();
            self.read = 0;
        }
        if std::mem::replace(&mut self.length, length) != length
            && let Ok(file) = File::open(&self.path)
        {
            let start = self.read.max(length.saturating_sub(RECENT_BYTES));
            for line in jsonl::forward::<Measurement>(file, start) {
                self.read = line.bytes.end;
                self.states.entry(line.record.provider.clone()).or_default().take(line.record);
            }
        }
        &self.states
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;
    use crate::sys::disk;

    struct Ledger {
        machine: Machine,
        limits: Limits,
        now: Timestamp,
        _folder: tempfile::TempDir,
    }

    impl Ledger {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let machine = Machine::at(folder.path().into());
            Self { limits: Limits::new(&machine), machine, now: clock::now(), _folder: folder }
        }

        fn hours(&self, hours: i64) -> Timestamp {
            self.now + TimeDelta::hours(hours)
        }

        fn record(&self, outcome: Outcome, windows: &[(f64, i64)]) {
            let window = |&(used_percent, hours): &(f64, i64)| QuotaWindow {
                name: format!("{hours} hours"),
                used_percent,
                resets_at: Some(self.hours(hours)),
                model: None,
            };
            let windows: Vec<_> = windows.iter().map(window).collect();
            self.machine.record_quota("a", Path::new("/p"), &outcome, None, &windows).unwrap();
        }

        fn limit(&self, hours: i64) {
            self.record(
                Outcome::Limited {
                    resets_at: Some(self.hours(hours)),
                    message: "".into(),
                    model: None,
                },
                &[],
            );
        }

        /// For how many hours from the start it is limited, when asked `at` hours in.
        fn limited(&mut self, max_percent: Option<f64>, at: i64) -> Option<i64> {
            let until = self.limits.limited(max_percent, self.hours(at)).remove("a")?;
            Some((until - self.now).num_hours())
        }
    }

    #[test]
    fn a_limit_holds_until_its_reset_or_a_call_that_works() {
        let mut ledger = Ledger::new();
        assert_eq!(ledger.limited(None, 0), None);
        ledger.limit(2);
        ledger.record(Outcome::Outage { message: "".into() }, &[]);
        assert_eq!((ledger.limited(None, 1), ledger.limited(None, 2)), (Some(2), None));
        ledger.record(Outcome::Done, &[]);
        assert_eq!(ledger.limited(None, 1), None);
    }

    #[test]
    fn a_full_window_is_a_limit_until_it_resets_or_is_cleared() {
        let mut ledger = Ledger::new();
        ledger.record(Outcome::Done, &[(90.0, 3), (60.0, 100)]);
        let at = |max| Ledger::limited(&mut ledger, max, 0);
        assert_eq!(
            [None, Some(100.0), Some(90.0), Some(50.0)].map(at),
            [None, None, Some(3), Some(100)]
        );
        ledger.machine.clear_quota("a").unwrap();
        assert_eq!(ledger.limited(Some(50.0), 0), None);
    }

    #[test]
    fn torn_lines_a_long_history_and_a_removed_file_do_no_harm() {
        let mut ledger = Ledger::new();
        let path = ledger.machine.file(NAME);
        let litter = "not a record\n".repeat(100_000) + r#"{"ts":"2026-"#;
        disk::append(&path, litter.as_bytes(), Durability::Unsynced).unwrap();
        assert_eq!(ledger.limited(None, 0), None);
        ledger.limit(5);
        assert_eq!(ledger.limited(None, 0), Some(5));
        disk::remove_file(&path).unwrap();
        assert_eq!(ledger.limited(None, 0), None);
    }
}
