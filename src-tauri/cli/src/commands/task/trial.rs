//! The trial of a fresh checkout, for `task start`, `task run` and `rehearse`.

use autodev_core::api::live::Changes;
use autodev_core::api::settings::AddToKey;
use autodev_core::api::{Project, backlog};
use autodev_core::model::{ActionKind, TrialReport, TrialStatus, text};
use autodev_core::{Error, Result};
use console::style;

use crate::{Context, output, wording};

pub fn progress(context: &Context, text: &str) {
    if context.interactive() {
        eprintln!("{}", style(wording::inline(text)).for_stderr().dim());
    }
}

/// Follows the backlog's trial until it has ended, or waits so long that nobody should stay.
pub fn follow(context: &Context, project: &Project) -> Result<Option<TrialStatus>> {
    let (mut changes, mut shown) = (Changes::new()?, None);
    loop {
        let trial = backlog::summary(project, ())?.and_then(|summary| summary.trial);
        let Some(TrialStatus { running: true, retry_at: None, activity, .. }) = trial else {
            return Ok(trial);
        };
        if shown.is_none() {
            progress(
                context,
                "Before any model is called, the checks are tried as a task will run them.",
            );
        }
        let activity = activity.unwrap_or_default();
        if shown.as_ref() != Some(&activity) && !activity.is_empty() {
            progress(context, &activity);
        }
        shown = Some(activity);
        changes.next(std::slice::from_ref(project));
    }
}

/// `--yes` would change the config unseen, so only a person is asked.
fn can_ask(context: &Context) -> bool {
    context.interactive() && !context.yes && !context.json
}

/// Shows a person a broken trial, and offers its fixes. Says whether one was taken.
pub fn offer_fix(context: &Context, project: &Project, report: &TrialReport) -> Result<bool> {
    if !can_ask(context) {
        return Ok(false);
    }
    eprintln!("\n{}\n", output::plain(&with_output(report)));
    for fix in &report.fixes {
        if let ActionKind::Allow { needs } = &fix.kind
            && context.confirm(&format!("{}, and try again?", output::plain(&fix.label)), false)?
        {
            return backlog::allow_needs(project, needs.clone()).map(|()| true);
        }
        if let ActionKind::AddToSetting { key, values } = fix.kind.clone() {
            let named: Vec<String> = values.iter().map(|value| text::code(value)).collect();
            let question = format!("Add {} to `{key}`, and try again?", named.join(", "));
            if context.confirm(&question, true)? {
                return backlog::apply_fix(project, AddToKey { key, values }).map(|()| true);
            }
        }
    }
    Ok(false)
}

/// The finding comes last, where the eye is when a long output has scrolled by.
fn with_output(report: &TrialReport) -> String {
    match &report.output {
        Some(output) => format!("{output}\n\n{}", report.message),
        None => report.message.clone(),
    }
}

/// The finding, with its likeliest fix.
pub fn summary(report: &TrialReport) -> String {
    match report.fixes.first() {
        Some(fix) if matches!(fix.kind, ActionKind::Allow { .. }) => {
            format!("{} To allow that, run {}.", report.message, text::code(&fix.command()))
        }
        Some(fix) => format!("{} If so, run {}.", report.message, text::code(&fix.command())),
        None => report.message.clone(),
    }
}

pub fn refusal(context: &Context, report: &TrialReport, command: &str) -> Error {
    // A person has just been shown the rest.
    let found = if can_ask(context) { String::new() } else { with_output(report) + " " };
    Error::refused(format!("{found}No model was called."), report.way_on(command))
}
