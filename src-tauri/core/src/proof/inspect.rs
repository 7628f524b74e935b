//! Reading a claimed change: what refuses it outright, its doubts, and which replays it needs.

use super::leftovers::Leftovers;
use super::roles::Role;
use super::signs;
use super::subject::Subject;
use crate::git::globs::Globs;
use crate::git::path;
use crate::git::sync;
use crate::model::DoubtKind::*;
use crate::model::text::{named, some_of};
use crate::model::{ChangeFacts, Inspection, ProofStep, Result, StepName};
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
    let found = [
        OwnFilesCommitted.about(changed().filter(|it| path::is_autodevs(it))),
        UsersFilesCommitted.about(changed().filter(|it| run.swept.contains(*it))),
        SubmoduleChanged.about(&run.nested_edited),
        Uncommitted.about(leftovers.uncommitted.difference(&run.nested_edited)),
        PackagesEdited.about(&leftovers.in_packages),
    ];
    doubts.extend(found.into_iter().flatten());

    let contents = subject.edits.iter().map(|edit| (edit.path(), &edit.change.new));
    let key = format!(
        "{:?}",
        (&tree, &subject.base, Vec::from_iter(contents), leftovers.all(), leftovers.newest)
    );
    let key =
        format!("{key}{:?}", (&settings.checks, &settings.setup, &settings.copy, &settings.proof));
    let by_hand =
        subject.edits.iter().filter(|edit| !crate::git::well_known::is_generated(edit.path()));
    Ok(Inspection {
        refusal: refusal(subject, &leftovers)?,
        skipped: skipped(subject, &leftovers, had_tests),
        key: fingerprint(key.as_bytes()),
        commit,
        tree,
        doubts,
        guesses: signs::guesses(subject),
        gaps: super::sensitive::gaps(subject),
        changed_lines: by_hand
            .filter_map(|edit| edit.change.lines)
            .map(|(added, _)| added as usize)
            .sum(),
        criteria: Vec::new(),
    })
}

fn refusal(subject: &Subject, leftovers: &Leftovers) -> Result<Option<String>> {
    if let Some(leak) = super::leaks::refusal(subject)? {
        return Ok(Some(leak));
    }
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
    let Subject { run, settings, .. } = subject;
    let elsewhere = run.branch.as_ref().is_some_and(|branch| {
        subject.repository.head().is_ok_and(|head| head.branch != branch.name)
    });
    let saw_teams_caches =
        settings.sandbox.is_on() && crate::sandbox::team_has_caches(subject.store);
    let facts = ChangeFacts {
        switches: &settings.proof,
        has_checks: !settings.checks.is_empty(),
        has_commit: run.commits,
        saw_more: leftovers.matter || elsewhere || saw_teams_caches,
        had_tests,
        changes_tests: subject.test_edits().next().is_some(),
        adds_tests: subject.edits.iter().any(|it| it.role == Role::Test && it.change.new.is_some())
            || super::written_tests::are_inline(subject),
    };
    StepName::replays().filter_map(|name| name.skipped(&facts)).collect()
}
