//! Secrets in the claimed work, and in its history.

use super::subject::Subject;
use crate::git::state::GitState;
use crate::model::{Level, Result};
use crate::secrets::history::{self, Finding};

fn in_commits(subject: &Subject) -> Result<Vec<Finding>> {
    let (Some(commit), true) = (&subject.commit, subject.run.commits) else {
        return Ok(Vec::new());
    };
    let foundations = subject.run.branch.iter().flat_map(|branch| &branch.foundations);
    let known = Vec::from_iter(subject.base.iter().chain(foundations).map(String::as_str));
    history::in_commits(&subject.repository, commit, &known, subject.settings)
}

pub(super) fn refusal(subject: &Subject) -> Result<Option<String>> {
    let mut findings = in_commits(subject)?;
    for edit in subject.edits.iter().filter(|edit| edit.uncommitted && !subject.run.commits) {
        let added = Vec::from_iter(edit.added_lines()).join("\n");
        findings.extend(history::in_text(&added, &edit.path().to_string(), 1, subject.settings));
    }
    let advice = match subject.is_commit_alone {
        true => "Take it out of each commit that has it, and revoke it.",
        false => {
            "Take it out of the files, and do not repeat it. AutoDev then takes it out of the branch's history."
        }
    };
    let said = format!(
        "The work holds what looks like a secret: {}. {advice} {}",
        history::describe(&findings),
        history::HOW_TO_ALLOW
    );
    Ok((!findings.is_empty()).then_some(said))
}

/// If the files have lost every secret that earlier commits hold, makes one commit of those from
/// the first such on. Says whether it did.
pub fn clean_history(subject: &Subject) -> Result<bool> {
    let Subject { repository, run, store, .. } = subject;
    let findings = in_commits(subject)?;
    let name = run.branch.as_ref().and_then(|branch| branch.name.as_ref());
    let (Some(first), Some(tip), Some(name)) =
        (findings.first().and_then(|it| it.commit.as_ref()), &subject.commit, name)
    else {
        return Ok(false);
    };
    for finding in &findings {
        if finding.is_in(repository, tip)? {
            return Ok(false);
        }
    }
    let span = [tip.clone(), "--not".into(), format!("{first}^@")];
    let listing = repository
        .git("rev-list")
        .args(["--first-parent", "--reverse", "--parents"])
        .args(&span)
        .text()?;
    let rows = Vec::from_iter(listing.lines().map(|row| Vec::from_iter(row.split(' '))));
    // What was merged in stays so, unless it is what brought the secret.
    let merged = rows.iter().flat_map(|row| row.iter().skip(2));
    let mut parents = Vec::new();
    for parent in rows.iter().take(1).flat_map(|row| row.get(1)).chain(merged) {
        if !repository.is_ancestor(first, parent)? {
            parents.extend(["-p", parent]);
        }
    }
    let messages = repository
        .git("log")
        .args(["--first-parent", "--reverse", "--format=%B"])
        .args(&span)
        .text()?;
    let author = repository.git("log").args(["-1", "--format=%an%n%ae%n%cn%n%ce", tip]).text()?;
    let mut commit = repository.git("commit-tree").arg(format!("{tip}^{{tree}}")).args(parents);
    for (variable, value) in
        ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"]
            .into_iter()
            .zip(author.lines())
    {
        commit = commit.env(variable, value);
    }
    let clean = commit.input(crate::secrets::hidden(messages)).text()?;
    if repository.tip(name)?.as_ref() != Some(tip) {
        return Ok(false);
    }
    // Before the branch moves: a note of a commit that the branch lacks does no harm.
    store.lock()?.update(|run: &mut GitState| {
        let last =
            run.rebuilt.iter().rfind(|it| rows.iter().any(|row| row[0] == it.merge)).cloned();
        run.rebuilt
            .extend(last.map(|it| crate::git::state::Rebuild { merge: clean.clone(), ..it }));
    })?;
    repository
        .git("update-ref")
        .args([
            "-m",
            "Take a secret out of the history",
            &format!("refs/heads/{name}"),
            &clean,
            tip,
        ])
        .run()?;
    let message = format!(
        "Earlier commits held a secret, so the last {} of {name} are now one, with the same files.",
        rows.len()
    );
    store.note(Level::Warn, "git.secret_removed", message);
    Ok(true)
}
