//! Landing among objects, on a commit that no branch needs to have, and moving the base there.

use super::checkout::{self, Checkout, Merge, Way};
use super::{Presence, outcome, own_commits, require_resolved, require_unmoved};
use crate::git::path::Paths;
use crate::git::replay;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::Result;
use crate::store::Store;

/// A run's change, and how it is to land.
pub struct Piece<'a> {
    pub state: &'a GitState,
    pub commit: &'a str,
    /// Of a commit that stands for the whole run.
    pub subject: &'a str,
    /// Make one commit of it, with this message.
    pub squash: Option<&'a str>,
    pub signs: bool,
}

pub enum Staged {
    /// `commit` is `onto` itself if the run changed nothing. `from` is where its change begins.
    Landed {
        commit: String,
        tree: String,
        from: Option<String>,
    },
    Conflict(Paths),
}

/// Makes the commits that landing `piece` on `onto` would make. No hook runs, and no branch moves.
pub fn stage(repository: &Repository, onto: &str, piece: &Piece) -> Result<Staged> {
    let change = piece.state.change(repository, piece.commit)?;
    let from = change.from.clone();
    if change.paths(repository)?.is_empty() {
        return Ok(Staged::Landed { commit: onto.into(), tree: repository.tree_of(onto)?, from });
    }
    let branch = piece.state.branch.as_ref().and_then(|it| it.name.as_deref()).unwrap_or_default();
    require_resolved(repository, piece.state, branch, &change.to)?;
    let outcome = outcome(repository, &change, Presence::Absent, Some(onto))?;
    if !outcome.conflicts.is_empty() {
        return Ok(Staged::Conflict(outcome.conflicts));
    }
    let write = |parents: &[&str], message: &str| {
        replay::write(repository, &outcome.tree, parents, message, None, piece.signs)
    };
    let commit = match piece.squash {
        Some(message) => write(&[onto], message)?,
        None => {
            let own =
                own_commits(repository, &change, &outcome, Some(onto), piece.subject, piece.signs)?;
            match repository.is_ancestor(onto, &own)? {
                true => own,
                false => write(&[onto, &own], &format!("Merge branch '{branch}'\n"))?,
            }
        }
    };
    Ok(Staged::Landed { commit, tree: outcome.tree, from })
}

/// Moving a branch on to a later commit, together with the checkout that has it, if one does.
pub struct FastForward<'a> {
    repository: &'a Repository,
    base: &'a str,
    base_tip: &'a str,
    checkout: Option<Checkout<'a>>,
}

impl<'a> FastForward<'a> {
    /// Fails if the files of that checkout cannot become `tree`. It holds that checkout's locks.
    pub fn prepare(
        store: &Store,
        repository: &'a Repository,
        [base, base_tip]: [&'a str; 2],
        tree: &str,
    ) -> Result<Self> {
        let mut checkout = None;
        if let Some(top) = checkout::holder_of(repository, base)? {
            let there = Checkout::at(store, repository, top, base, Some(base_tip))?;
            there.require_room(tree, false)?;
            checkout = Some(there);
        }
        Ok(Self { repository, base, base_tip, checkout })
    }

    /// Either all of it happens or none, also if the process is killed.
    pub fn to(self, commit: &str, tree: &str, why: &str) -> Result<()> {
        require_unmoved(self.repository, self.base, Some(self.base_tip))?;
        match self.checkout {
            Some(checkout) => checkout.merge(&Merge {
                source: commit.into(),
                tree: tree.into(),
                way: Way::Forward,
            }),
            None => self.repository.move_branch(self.base, self.base_tip, commit, why),
        }
    }
}

impl Repository {
    /// Whether the user has a hook or a setting that has a say in each commit of a landing.
    pub fn shapes_merges(&self, squash: bool) -> Result<bool> {
        let own: &[&str] =
            if squash { &["pre-commit", "post-commit"] } else { &["pre-merge-commit"] };
        let user = self.as_user()?;
        if ["prepare-commit-msg", "commit-msg"].iter().chain(own).any(|it| user.has_hook(it)) {
            return Ok(true);
        }
        let keys = r"^(merge\.(ff|log|verifysignatures)|branch\..*\.mergeoptions)$";
        Ok(!squash && self.git("config").args(["--get-regexp", keys]).text_if_any()?.is_some())
    }
}
