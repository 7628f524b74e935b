//! What a trial tells the user, and the fixes that it offers.

use super::Trial;
use crate::checkout::retry;
use crate::config::suggest;
use crate::git::path::{Paths, RepoPath};
use crate::git::well_known::{self, Known};
use crate::model::text::named;
use crate::model::{
    Action, ActionKind, CheckResult, Error, Need, Settings, TrialOutcome, TrialReport, text,
};

/// What a fresh checkout must also have. Both are empty if no file of the project is the cause.
#[derive(Default)]
pub(super) struct Missing {
    pub ignored: Paths,
    pub uncommitted: Paths,
}

fn broken(message: String, failed: &CheckResult, fixes: Vec<Action>) -> TrialReport {
    TrialReport { outcome: TrialOutcome::Broken, message, output: Some(failed.report()), fixes }
}

fn command(check: &CheckResult) -> String {
    text::code(&text::headline(&check.command, 200))
}

pub(super) fn passes(settings: &Settings) -> TrialReport {
    let what = if settings.checks.is_empty() { "`setup` works" } else { "The checks pass" };
    let message = format!("{what} in a fresh checkout.");
    TrialReport { outcome: TrialOutcome::Passed, message, ..TrialReport::default() }
}

/// `hints` are ignored paths that only the failure in the fresh checkout names.
pub(super) fn fails_already(checks: &[CheckResult], hints: &Paths) -> TrialReport {
    let failed: Vec<&CheckResult> = checks.iter().filter(|check| !check.passed()).collect();
    let mut message = format!(
        "Before any work is done, {} {}. Each task must make every check pass.",
        text::some_of(failed.iter().map(|check| command(check))),
        if failed.len() == 1 { "fails" } else { "fail" },
    );
    let mut fixes = Vec::new();
    if !hints.is_empty() {
        message += &format!(" A fresh checkout may also need the ignored {}.", named(hints));
        fixes.push(copy(hints));
    }
    let output = failed.first().map(|check| check.report());
    TrialReport { outcome: TrialOutcome::FailsAlready, message, output, fixes }
}

pub(super) fn cannot_run(error: &Error) -> TrialReport {
    TrialReport {
        outcome: TrialOutcome::Broken,
        message: format!("No fresh checkout could be tried. {error}"),
        output: None,
        fixes: Vec::from_iter(error.action.as_deref().cloned()),
    }
}

pub(super) fn no_sandbox(fault: &Error) -> TrialReport {
    let fixes = ActionKind::for_no_sandbox(&fault.hint).map(Action::from).into();
    TrialReport {
        outcome: TrialOutcome::Broken,
        message: fault.message.clone(),
        output: None,
        fixes,
    }
}

/// The sandbox kept `needs` from the commands that gave `results`.
pub(super) fn refused(
    settings: &Settings,
    needs: Vec<Need>,
    results: &[CheckResult],
) -> TrialReport {
    // Each in full, since one click allows them all.
    let mut what = Vec::from_iter(needs.iter().map(Need::wording)).join(", ") + ".";
    if needs.iter().any(|need| need.is_secret) {
        what += " That may hold a login, which the team could use.";
    }
    let label = match &needs[..] {
        [only] => format!("Allow {}", only.name),
        _ => "Allow them".into(),
    };
    let fixes = vec![Action::labelled(ActionKind::Allow { needs }, label)];
    let Some(failed) = results.iter().find(|result| !result.passed()) else {
        let passed = passes(settings);
        let message = format!("{} But the sandbox kept a command from {what}", passed.message);
        return TrialReport { message, fixes, ..passed };
    };
    broken(format!("{} fails, and the sandbox kept it from {what}", command(failed)), failed, fixes)
}

pub(super) fn setup_fails(failed: &CheckResult) -> TrialReport {
    let step = match retry::blames_the_network(failed) {
        true => "The network or a registry seems to be down.",
        false => "Mend that, or change the `setup` setting.",
    };
    let message = format!("{} of `setup` fails in a fresh checkout. {step}", command(failed));
    broken(message, failed, Vec::new())
}

/// The fix that copies `paths`. The setting takes patterns, so their marks are escaped.
fn copy(paths: &Paths) -> Action {
    let pattern = |path: &RepoPath| {
        let escape = |text: String, mark: &str| text.replace(mark, &format!("\\{mark}"));
        ["\\", "[", "*", "?"].into_iter().fold(path.to_string(), escape)
    };
    Action::add_to_setting("copy", paths.iter().map(pattern).collect())
}

fn what_it_needs(Missing { ignored, uncommitted }: &Missing) -> String {
    let mut sentences = Vec::new();
    if !ignored.is_empty() {
        sentences.push(format!("It needs {}, which git ignores.", named(ignored)));
    }
    if !uncommitted.is_empty() {
        sentences.push(format!(
            "It needs your uncommitted work in {}. Commit that, since tasks start from the last commit.",
            named(uncommitted)
        ));
    }
    if sentences.is_empty() {
        return "No file of the project explains that. It may need something outside, such as a \
                folder beside the repository, which a command in `setup` could provide."
            .to_owned();
    }
    sentences.join(" ")
}

impl Trial<'_> {
    pub(super) fn setup_lacks(&self, failed: &CheckResult, missing: &Missing) -> TrialReport {
        let needs = what_it_needs(missing);
        let message = format!("{} of `setup` fails in a fresh checkout. {needs}", command(failed));
        let fixes = (!missing.ignored.is_empty()).then(|| copy(&missing.ignored));
        broken(message, failed, Vec::from_iter(fixes))
    }

    pub(super) fn check_lacks(&self, failed: &CheckResult, missing: &Missing) -> TrialReport {
        let message = format!(
            "{} passes in your checkout and fails in a fresh one, so no task could pass it. {}",
            command(failed),
            what_it_needs(missing)
        );
        let only_uncommitted = missing.ignored.is_empty() && !missing.uncommitted.is_empty();
        let fixes = if only_uncommitted { Vec::new() } else { self.fixes(&missing.ignored) };
        broken(message, failed, fixes)
    }

    /// A copy is known to work. But one of a build would be stale as soon as the team edits its
    /// sources, so the command that builds it goes first.
    fn fixes(&self, ignored: &Paths) -> Vec<Action> {
        let (root, present) = (&self.repository.root, &self.runner.settings.setup);
        let add_to_setup = |mut commands: Vec<String>| {
            commands.retain(|command| !present.contains(command));
            (!commands.is_empty()).then(|| Action::add_to_setting("setup", commands))
        };
        if ignored.is_empty() {
            // Poetry and Bundler, for two, keep what they install outside, and apart for each folder.
            return Vec::from_iter(add_to_setup(suggest::setup(root)));
        }
        let is_packages = |path: &RepoPath| {
            matches!(well_known::classify(path, root), Some((_, Known::Packages)))
        };
        let mut fixes = Vec::new();
        if ignored.iter().all(|path| well_known::is_build_output(path.name())) {
            fixes.extend(add_to_setup(suggest::build(root, present)));
        }
        fixes.push(copy(ignored));
        if ignored.iter().all(is_packages) {
            fixes.extend(add_to_setup(suggest::setup(root)));
        }
        fixes
    }
}
