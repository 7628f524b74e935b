//! Reading a claimed change: what refuses it outright, its doubts, and which replays it needs.

use super::leftovers::Leftovers;
use super::roles::Role;
use super::signs;
use super::subject::Subject;
use crate::git::globs::Globs;
use crate::git::path::{self, RepoPath};
use crate::git::sync;
use crate::model::text::{self, some_of};
use crate::model::{Inspection, ProofStep, Result, StepName, StepResult};
use crate::store::fingerprint;

pub fn inspect(subject: &Subject) -> Result<Inspection> {
    let Subject { repository, run, settings, .. } = subject;
    let leftovers = Leftovers::of(subject)?;
    let touches_tests = subject
        .edits
        .iter()
        .any(|edit| edit.role != Role::Code || edit.path().name() == b"Cargo.toml");
    let had_tests = touches_tests
        && (subject.test_edits().any(|edit| edit.uncommitted && !edit.is_added())
            || subject.roles.had_tests(repository, subject.base.as_deref())?);
    let commit = subject.commit.clone().filter(|_| run.commits);
    let tree = commit.as_ref().map(|commit| repository.tree_of(commit)).transpose()?;

    let mut doubts = signs::doubts(subject, had_tests);
    let changed = || {
        subject
            .edits
            .iter()
            .filter(|edit| !edit.uncommitted || run.swept.contains(edit.path()))
            .map(|it| it.path())
    };
    let lists: [(&str, Vec<&RepoPath>); 5] = [
        (
            "AutoDev's own files were committed, and would land",
            changed().filter(|it| path::is_autodevs(it)).collect(),
        ),
        (
            "Uncommitted files of yours were committed, and would land",
            changed().filter(|it| run.swept.contains(*it)).collect(),
        ),
        (
            "Changes in a submodule or a nested repository do not land",
            run.nested_edited.iter().collect(),
        ),
        (
            "The team's changes to these files are in no commit, and do not land",
            leftovers.uncommitted.difference(&run.nested_edited).collect(),
        ),
        (
            "Installed packages were edited by hand, which does not land",
            leftovers.in_packages.iter().collect(),
        ),
    ];
    let lists = lists.into_iter().filter(|(_, paths)| !paths.is_empty());
    doubts.extend(lists.map(|(what, paths)| format!("{what}: {}.", named(paths))));

    let contents = subject.edits.iter().map(|edit| (edit.path(), &edit.change.new));
    let key = format!(
        "{:?}",
        (&tree, &subject.base, Vec::from_iter(contents), leftovers.all(), leftovers.newest)
    );
    let key = format!(
        "{key}{:?}",
        (&settings.checks, &settings.setup, &settings.copy, &settings.proof.tests)
    );
    Ok(Inspection {
        refusal: refusal(subject, &leftovers)?,
        skipped: skipped(subject, &leftovers, had_tests),
        key: fingerprint(key.as_bytes()),
        commit,
        tree,
        doubts,
    })
}

pub(super) fn named<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> String {
    some_of(paths.into_iter().map(|path| text::code(&path.to_string())))
}

fn refusal(subject: &Subject, leftovers: &Leftovers) -> Result<Option<String>> {
    let changed = subject.edits.iter().map(|edit| edit.path()).chain(&leftovers.team);
    let protect = Globs::new(&subject.settings.protect);
    let mut protected: Vec<_> = changed.filter(|it| protect.cover(&it.to_string())).collect();
    protected.sort();
    protected.dedup();
    if !protected.is_empty() {
        return Ok(Some(format!(
            "The user's `protect` setting forbids changing {}. Put that back as it was.",
            named(protected)
        )));
    }
    let unresolved = subject
        .commit
        .as_ref()
        .map(|commit| sync::unresolved(&subject.repository, &subject.run, commit));
    let unresolved = unresolved.transpose()?.filter(|files| !files.is_empty());
    Ok(unresolved
        .map(|files| format!("Conflict markers are left in {}. Resolve them.", some_of(files))))
}

fn skipped(subject: &Subject, leftovers: &Leftovers, had_tests: bool) -> Vec<ProofStep> {
    use StepName::*;
    let Subject { run, settings, .. } = subject;
    let elsewhere = run.branch.as_ref().is_some_and(|branch| {
        subject.repository.head().is_ok_and(|head| head.branch != branch.name)
    });
    let adds_tests =
        subject.edits.iter().any(|edit| edit.role == Role::Test && edit.change.new.is_some());
    let saw_teams_caches =
        settings.sandbox.is_on() && crate::sandbox::team_has_caches(subject.store);
    let off = "It is turned off in the settings.";
    let none = settings.checks.is_empty();
    let reasons = [
        (CleanCheckout, none, "The project has no checks."),
        (CleanCheckout, !settings.proof.clean_checkout, off),
        (CleanCheckout, !run.commits, "The run makes no commits."),
        (
            CleanCheckout,
            !leftovers.matter && !elsewhere && !saw_teams_caches,
            "The working folder holds only what would land.",
        ),
        (OriginalTests, none, "The project has no checks."),
        (OriginalTests, !settings.proof.original_tests, off),
        (
            OriginalTests,
            subject.test_edits().next().is_none(),
            "No test and no file of the runner's was changed.",
        ),
        (OriginalTests, !had_tests, "The project had no tests before."),
        (NewTests, none, "The project has no checks."),
        (NewTests, !settings.proof.new_tests, off),
        (NewTests, !adds_tests, "No test file was added or changed."),
    ];
    let applying = reasons.into_iter().filter(|(_, applies, _)| *applies);
    let mut steps: Vec<_> =
        applying.map(|(name, _, why)| ProofStep::new(name, StepResult::Skipped, why)).collect();
    steps.dedup_by_key(|step| step.name);
    steps
}
