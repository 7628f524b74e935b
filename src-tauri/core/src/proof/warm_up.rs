//! Downloads and builds once what the replays need, in a checkout that has none of the team's code.
//!
//! Nothing that a replay writes is kept, since the code under test could have written it. This
//! checkout is of the user's own commit, with only the lists of dependencies from the claim.

use serde_json::Value;

use super::subject::Subject;
use crate::checkout::scratch::{self, Scratch};
use crate::checks::Runner;
use crate::ecosystem::DependencyList;
use crate::git::path::{self, Paths, RepoPath};
use crate::model::Result;
use crate::sandbox;
use crate::sys::disk::{self, Durability};

/// Without it the replays only take longer, so it cannot fail.
pub(super) fn run(subject: &Subject, runner: Runner) {
    if let Err(error) = attempt(subject, runner) {
        tracing::warn!("{error}");
    }
}

fn attempt(subject: &Subject, runner: Runner) -> Result<()> {
    let Subject { store, settings, repository, .. } = subject;
    let builds = scratch::carries_a_build(&repository.root);
    if !settings.sandbox.is_on() || !builds && !sandbox::team_has_caches(store) {
        return Ok(());
    }
    let Some((commit, own)) = subject.commit.as_ref().zip(users_commit(subject)?) else {
        return Ok(());
    };
    let lists = changed_lists(subject, &own, commit)?;
    let is_cold = !settings.setup.is_empty() && !sandbox::proof_has_caches(store);
    let key = format!("{:?}", (&own, &lists, &settings.setup));
    if lists.is_empty() && !builds && !is_cold || !scratch::is_first_time(store, &key) {
        return Ok(());
    }
    (runner.show)("Fetching the dependencies for the replays");
    // Packages that are copied from the working folder would be the team's.
    let scratch = Scratch::bare(repository, &own, runner)?;
    for (path, text) in &lists {
        let file = path.under(&scratch.checkout.top);
        if file.is_file() || file.parent().is_some_and(|folder| folder.is_dir()) {
            disk::write_private(&file, text.as_bytes(), Durability::Unsynced)?;
        }
    }
    // With no `setup`, it is the checks that download.
    let checks = if builds || settings.setup.is_empty() { &settings.checks[..] } else { &[] };
    scratch.trusted().check_each(checks);
    Ok(())
}

/// The last commit of the base branch that the work has. A task may build on another's work.
fn users_commit(subject: &Subject) -> Result<Option<String>> {
    let (Some(branch), Some(commit)) = (&subject.run.branch, &subject.commit) else {
        return Ok(None);
    };
    match branch.base.as_ref().filter(|base| branch.name.as_ref() != Some(base)) {
        Some(base) => match subject.repository.tip(base)? {
            Some(tip) => subject.repository.merge_base(&tip, commit),
            None => Ok(None),
        },
        None => Ok(branch.start.clone()),
    }
}

/// Each from the top of the repository, with its new text.
fn changed_lists(subject: &Subject, own: &str, commit: &str) -> Result<Vec<(RepoPath, String)>> {
    let repository = &subject.repository;
    let flags = ["-r", "-z", "--name-only", "--no-relative", "--diff-filter=AM", own, commit];
    let changed = repository.git("diff-tree").args(flags).run()?;
    let text = |commit: &str, path: &RepoPath| {
        let bytes = repository.git("cat-file").args(["blob", &format!("{commit}:{path}")]).run();
        String::from_utf8(bytes.ok()?).ok().filter(|text| !text.contains('\0'))
    };
    let mut lists = Vec::new();
    for path in Paths::from_iter(path::fields(&changed).map(RepoPath::from)) {
        let Some(kind) = DependencyList::named(&String::from_utf8_lossy(path.name())) else {
            continue;
        };
        let Some(new) = text(commit, &path) else { continue };
        let old = || text(own, &path).unwrap_or_default();
        if kind == DependencyList::Plain || differ_only_in_dependencies(kind, &old(), &new) {
            lists.push((path, new));
        }
    }
    Ok(lists)
}

/// The rest of a manifest can name code to run.
fn differ_only_in_dependencies(kind: DependencyList, old: &str, new: &str) -> bool {
    fn strip(value: &mut Value) {
        if let Value::Object(members) = value {
            members.values_mut().for_each(strip);
            members.retain(|key, value| {
                let is_list =
                    key.to_lowercase().ends_with("dependencies") || key == "dependency-groups";
                !is_list && value.as_object().is_none_or(|rest| !rest.is_empty())
            });
        }
    }
    let rest = |text: &str| {
        let mut value: Value = match kind {
            DependencyList::Toml => toml::from_str(text).ok()?,
            _ => serde_json::from_str(text).ok()?,
        };
        // A script may be called `dependencies`, and npm runs that one by itself.
        let scripts = value.get("scripts").cloned();
        strip(&mut value);
        Some((value, scripts))
    };
    rest(old).is_some_and(|old| Some(old) == rest(new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use DependencyList::*;

    #[test]
    fn a_manifest_counts_only_if_nothing_but_its_dependencies_changed() {
        let package = "[package]\nname = 'a'\n";
        for (kind, old, new, counts) in [
            (Json, r#"{"name": "a"}"#, r#"{"name": "a", "devDependencies": {"b": "1"}}"#, true),
            (Json, r#"{"name": "a"}"#, r#"{"name": "a", "scripts": {"prepare": "x"}}"#, false),
            (Json, r#"{"name": "a"}"#, r#"{"name": "a", "scripts": {"dependencies": "x"}}"#, false),
            (Json, "", r#"{"dependencies": {}}"#, false),
            (Toml, package, &format!("{package}[target.unix.dependencies]\nb = '1'"), true),
            (Toml, package, &format!("{package}build = 'x.rs'"), false),
        ] {
            assert_eq!(differ_only_in_dependencies(kind, old, new), counts, "{new}");
        }
    }
}
