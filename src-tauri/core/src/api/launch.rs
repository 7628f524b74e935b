//! What starting a run and starting a backlog share: launching a daemon, and awaiting its answer.

use std::process::Command;
use std::time::Duration;

use chrono::{Local, NaiveTime};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Project;
use crate::model::{Error, Result, Timestamp, text};
use crate::store::Store;
use crate::store::project::files::Inbox;
use crate::sys::{clock, process};

/// Only bounds a daemon that is frozen; a healthy one answers in milliseconds.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct StartRequest {
    /// The stop time as `HH:MM`, on the machine's clock. `none` clears the run's stop time, and
    /// without either one that lies ahead is kept.
    pub until: Option<String>,
    /// The user agrees to start although `config.json` does not parse.
    pub confirm: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Started {
    /// What keeps the team's work from being committed or has it billed, and how to fix it.
    pub warnings: Vec<String>,
    pub payers: Vec<crate::model::Payer>,
}

impl Started {
    pub fn with_payers(
        project: &Project,
        warnings: impl IntoIterator<Item = String>,
    ) -> Result<Self> {
        let payers = crate::api::machine::providers::payers(project, ())?;
        let billed = payers
            .iter()
            .filter_map(|payer| Some([payer.warning.clone()?, payer.fix.clone()?].join(" ")));
        Ok(Self { warnings: warnings.into_iter().chain(billed).collect(), payers })
    }
}

/// Whether a daemon was there to act on a request. Otherwise it is queued, or had nothing to act on.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Delivery {
    pub delivered: bool,
}

/// Waits until a daemon `has_answered`, and starts the supervisor `verb` if none lives.
pub fn await_daemon(store: &Store, verb: &str, has_answered: impl Fn() -> bool) -> Result<()> {
    let (mut supervisor, mut launches) = (None::<process::Detached>, 0);
    let started = clock::poll(ANSWER_WITHIN, || {
        if has_answered() {
            return Some(Ok(()));
        }
        if let Err(error) = store.require_readable().and_then(|()| store.require_no_stop()) {
            return Some(Err(error));
        }
        // A daemon that was just finishing takes nothing more, so this is asked again and again.
        if store.daemon_lives()
            || supervisor.as_ref().is_some_and(|launched| !launched.is_finished())
        {
            return None;
        }
        launches += 1;
        if launches > 2 {
            return Some(Err(no_answer(store, "The daemon ends as soon as it starts.")));
        }
        launch(store, verb).map(|launched| supervisor = Some(launched)).err().map(Err)
    });
    started.unwrap_or_else(|| Err(no_answer(store, "The daemon did not answer.")))
}

fn launch(store: &Store, verb: &str) -> Result<process::Detached> {
    let mut command = Command::new(process::autodev()?);
    command.args(["internal", verb]).arg(store.root()).current_dir(store.root());
    store.machine().pass_on(&mut command);
    Ok(process::detach(command, &store.log_file("daemon.log")?)?)
}

pub fn no_answer(store: &Store, cause: &str) -> Error {
    Error::system(cause, format!("Read {}.", store.file("logs/daemon.log").display()))
}

/// Gives a live daemon the time to take an operation, so that the caller's next look shows its effect.
pub fn await_drain(store: &Store, id: &str) -> Delivery {
    let taken = || store.try_read::<Inbox>().is_ok_and(|inbox| !inbox.holds(id));
    clock::poll(ANSWER_WITHIN, || (taken() || !store.daemon_lives()).then_some(()));
    Delivery { delivered: taken() || store.is_attended() && store.is_led_by_backlog() }
}

/// The first time after `now` that the machine's clock reads `HH:MM`.
pub fn next_time(time: &str, now: Timestamp) -> Result<Timestamp> {
    let unfit = || {
        Error::invalid(
            format!("`{}` is no time of day.", text::headline(time, 40)),
            "Write it as HH:MM, such as 07:00, or as `none`.",
        )
    };
    let time = NaiveTime::parse_from_str(time.trim(), "%H:%M").map_err(|_| unfit())?;
    let now = now.with_timezone(&Local);
    let on_day = |day: chrono::NaiveDate| {
        let at = |hours| {
            (day.and_time(time) + chrono::TimeDelta::hours(hours))
                .and_local_timezone(Local)
                .earliest()
        };
        // A time that summer time skips is taken an hour later.
        at(0).or_else(|| at(1))
    };
    let next = now.date_naive().iter_days().take(2).filter_map(on_day).find(|at| *at > now);
    next.map(|at| at.to_utc()).ok_or_else(unfit)
}
