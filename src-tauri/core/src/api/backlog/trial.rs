//! The trial of a fresh checkout: where it stands, trying one now, and taking a fix that it offers.

use std::time::Duration;

use crate::api::Project;
use crate::api::settings::{self, AddToKey};
use crate::backlog::{file, foundation};
use crate::evening::{self, Occasion, Request, record};
use crate::model::backlog::{Backlog, Hold, Mode, TrialState};
use crate::model::{Action, ActionKind, Activity, Error, Need, Result, TrialReport, TrialStatus};
use crate::store::{ProjectStore, Store};
use crate::{config, foreground};

/// `None` if there was no trial, or its result no longer bears on the backlog.
pub(super) fn status(project: &ProjectStore, backlog: &Backlog) -> Option<TrialStatus> {
    let running = backlog.trial == TrialState::Running;
    let holds_it_up = matches!(backlog.hold, Some(Hold::Setup { .. }));
    let let_it_begin = backlog.trial == TrialState::Settled && backlog.mode == Mode::Going;
    if !running && !holds_it_up && !let_it_begin {
        return None;
    }
    let record = record::read(project);
    if running {
        // A report that no pause follows is of the trial before this one.
        let report = if record.retrying { record.report } else { None };
        let activity = project.backlog().read::<Activity>().text;
        let activity = (!activity.is_empty()).then_some(activity);
        return Some(TrialStatus { running, activity, retry_at: record.retry_at, report });
    }
    let report = match (&backlog.hold, record.report) {
        (Some(Hold::Setup { cause }), Some(report)) if report.message == *cause => report,
        (Some(Hold::Setup { cause }), _) => {
            TrialReport { message: cause.clone(), ..TrialReport::default() }
        }
        (_, Some(report)) if !report.is_broken() => report,
        _ => return None,
    };
    Some(TrialStatus { running, activity: None, retry_at: None, report: Some(report) })
}

/// What the user can do about a fresh checkout that cannot work, besides starting again.
pub(super) fn actions(trial: Option<&TrialStatus>) -> (Vec<Action>, Option<Action>) {
    match trial {
        Some(TrialStatus { running: false, report: Some(report), .. }) if report.is_broken() => {
            (report.fixes.clone(), Some(ActionKind::StartAnyway.into()))
        }
        _ => (Vec::new(), None),
    }
}

/// Tries a fresh checkout now. `None` if it would run nothing, or there is no commit to try.
pub(crate) fn try_now(store: &Store, show: &dyn Fn(&str)) -> Result<Option<TrialReport>> {
    let project = &store.project();
    let settings = &config::setup(project).settings;
    if !evening::is_needed(settings) {
        return Ok(None);
    }
    let Ok(base) = &foundation::base_branch(project, &file::read(project)?) else {
        return Ok(None);
    };
    let lock = evening::lock(project, Duration::from_secs(2)).map_err(|error| Error {
        message: "The backlog is trying a fresh checkout already.".into(),
        hint: "See how far it is with `autodev task report`, then try again.".into(),
        action: None,
        ..error
    })?;
    let keeper = &lock.keeper();
    let request = Request { project, settings, base, occasion: Occasion::Rehearsal, keeper, show };
    foreground::interruptible(keeper, || Ok(evening::run(request, &lock)))
}

/// Takes a fix that the last trial offers, and no other change: a phone may call it.
pub fn apply_fix(project: &Project, AddToKey { key, values }: AddToKey) -> Result<()> {
    let project = &project.home();
    require_offered(
        project,
        &ActionKind::AddToSetting { key: key.clone(), values: values.clone() },
    )?;
    settings::add(project, AddToKey { key, values }).map(drop)
}

/// Allows what the sandbox kept from the last trial, and nothing else: a phone may call it.
pub fn allow_needs(project: &Project, needs: Vec<Need>) -> Result<()> {
    let project = &project.home();
    require_offered(project, &ActionKind::Allow { needs: needs.clone() })?;
    crate::sandbox::allow(&project.store.lock()?, &needs)
}

fn require_offered(project: &Project, asked: &ActionKind) -> Result<()> {
    project.store.require_trust()?;
    let offered = record::read(&project.store.project()).report.unwrap_or_default().fixes;
    if offered.iter().all(|fix| fix.kind != *asked) {
        return Err(Error::refused(
            "That fix is no longer offered.",
            "Try a fresh checkout again.",
        ));
    }
    Ok(())
}
