//! The throw-away checkout in which an auditor may build, run the product and write scratch tests.

use super::context::JobContext;
use crate::checkout::Checkout;
use crate::checkout::scratch::{Scratch, TrialResult};
use crate::git::path::{Paths, RepoPath};
use crate::git::repository::Repository;
use crate::model::{Level, Result};
use crate::sys::copy;

/// Does `audit` in a checkout of the claim. `provider` may name a script that no commit has.
pub(super) fn within<T>(
    context: &JobContext,
    provider: &str,
    audit: &dyn Fn(&Checkout) -> Result<T>,
) -> Result<T> {
    let JobContext { store, setup, state, .. } = context;
    let repository = Repository::open(store)?;
    let proved = state.evidence.as_ref().and_then(|it| it.inspection.as_ref()?.commit.clone());
    let (commit, mut files) = match proved {
        Some(commit) => (Some(commit), Paths::new()),
        None => (repository.head()?.commit, repository.uncommitted()?),
    };
    context.with_runner(&setup.settings, |runner| {
        context.show("Making a checkout for the audit");
        let none = Paths::new();
        let scratch =
            Scratch::new(&repository, commit.as_deref(), &none, runner)?.with_teams_caches();
        let (checkout, root) = (&scratch.checkout, scratch.checkout.root());
        let words = setup.settings.providers.get(provider).into_iter().flat_map(|it| &it.command);
        let is_missing = |word: &&String| {
            store.root().join(word).is_file() && !root.join(word).exists() && !word.contains("..")
        };
        files.extend(
            words
                .filter(is_missing)
                .map(|word| RepoPath::from(word.trim_start_matches("./").as_bytes())),
        );
        files.extend(checkout.missing_instructions()?);
        checkout.bring(&files, &none)?;
        // The prompt names these for what it has no room for, and a task's are its own.
        for name in ["goal.md", "shared.md", "memory.md"] {
            let (from, to) = (store.repo_dir().join(name), root.join(".autodev").join(name));
            if from.is_file()
                && root.join(".autodev").symlink_metadata().is_ok_and(|it| it.is_dir())
            {
                crate::sys::disk::remove_file(&to)?;
                copy::missing(&from, &to)?;
            }
        }
        match scratch.after_setup(audit) {
            TrialResult::Ran(ended) => ended,
            TrialResult::SetupFailed(failed) => {
                store.note(
                    Level::Warn,
                    "audit.setup_failed",
                    format!("The audit goes on without `setup`. {}", failed.headline()),
                );
                audit(checkout)
            }
        }
    })
}
