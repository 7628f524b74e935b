//! Which commits a push sends. The remote gains the run's own change and nothing else, and what
//! it has of the branch is only ever added to.
//!
//! The run's commits go as they are if all that they stand on is there. Otherwise they are made
//! again on what is. No local branch moves.

use crate::git::change::{Change, Presence};
use crate::git::replay;
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::forge::Pushed;
use crate::model::text::{self, counted};
use crate::model::{ActionKind, Error, Result};

/// What the remote has for the change to stand on.
pub struct Ground<'a> {
    pub repository: &'a Repository,
    /// The base's name there, and its last commit.
    pub base: String,
    pub base_tip: String,
    /// The last pushed commits of the tasks before it, whose work the base lacks.
    pub parents: Vec<String>,
    /// The work of another of those tasks is only in the base.
    pub needs_base: bool,
}

pub struct Outgoing<'a> {
    pub change: &'a Change,
    pub ground: &'a Ground<'a>,
    /// Of a commit that stands for several.
    pub subject: &'a str,
    /// None of the run's own messages may go.
    pub private: bool,
    /// A preview signs nothing, since that can ask for a passphrase.
    pub for_preview: bool,
}

impl Outgoing<'_> {
    /// The commit for a remote branch that ends at `tip`, and was given `last`. `None` if it has a
    /// change of somebody else's. A merge of the base or a rebase, as a forge makes them, is none.
    pub fn commit_after(
        &self,
        tip: Option<&str>,
        last: Option<&Pushed>,
        run: &GitState,
    ) -> Result<Option<String>> {
        let (repository, change) = (self.ground.repository, self.change);
        let Some(tip) = tip.map(str::to_owned) else { return self.commit(None, None).map(Some) };
        let sent = match last.map(Pushed::original) {
            Some(original) if original == change.to => Some(change.clone()),
            Some(original) if repository.has(original)? => Some(run.change(repository, original)?),
            _ => None,
        };
        for own in last.iter().map(|last| &last.commit).chain([&change.to]) {
            if repository.is_ancestor(&tip, own)? {
                return self.commit(Some(&tip), sent.as_ref()).map(Some);
            }
        }
        for held in sent.iter().chain([change]) {
            if self.holds_only(&tip, held)? {
                return self.commit(Some(&tip), Some(held)).map(Some);
            }
        }
        Ok(None)
    }

    /// It descends from `pushed`, which holds the run's change as it was when it was `sent`.
    pub fn commit(&self, pushed: Option<&String>, sent: Option<&Change>) -> Result<String> {
        let (repository, change) = (self.ground.repository, self.change);
        if self.goes_as_it_is(pushed)? {
            return Ok(change.to.clone());
        }
        if let (Some(pushed), Some(sent)) = (pushed, sent)
            && sent.to == change.to
            && self.holds_only(pushed, change)?
        {
            return Ok(pushed.clone());
        }
        let mut parts = self.needed()?;
        if let Some(pushed) = pushed {
            parts.extend(self.ground.shared_with(pushed)?);
        }
        let all = self.ground.merged(&parts)?.ok_or_else(|| {
            Error::refused(
                "The tasks that it comes after conflict on the remote, so nothing was pushed.",
                "Merge their pull requests first.",
            )
        })?;
        let tree = self.ground.carried(change, &all)?.ok_or_else(|| conflict(&self.ground.base))?;

        let heads = self.ground.newest(pushed.into_iter().chain(&parts))?;
        let heads: Vec<&str> = heads.iter().map(String::as_str).collect();
        let signs = !self.for_preview && repository.signs()?;
        let tip = match heads[..] {
            [only] => only.to_owned(),
            _ => {
                let so_far = match (pushed, sent) {
                    (None, _) => Some(repository.tree_of(&all)?),
                    (_, Some(sent)) => self.ground.carried(sent, &all)?,
                    (_, None) => None,
                };
                let (tree, message) =
                    (so_far.as_ref().unwrap_or(&tree), "Merge what this builds on\n");
                replay::write(repository, tree, &heads, message, None, signs)?
            }
        };
        if repository.tree_of(&tip)? == tree {
            return Ok(tip);
        }
        if self.private {
            return replay::write(repository, &tree, &[&tip], self.subject, None, signs);
        }
        let mut rest = change.clone();
        rest.foundations.extend(pushed.into_iter().chain(sent.map(|sent| &sent.to)).cloned());
        rest.replay(repository, Some(&tip), &tree, self.subject, signs)
    }

    /// Whether a pull request from `commit` would show `change`, and nothing else.
    fn holds_only(&self, commit: &str, change: &Change) -> Result<bool> {
        let Some(ground) = self.ground.merged(&self.ground.shared_with(commit)?)? else {
            return Ok(false);
        };
        Ok(self.ground.carried(change, &ground)? == Some(self.ground.repository.tree_of(commit)?))
    }

    /// How many commits in the history of `commit` the change once stood on, and the base lacks.
    pub fn leftovers(&self, commit: &str) -> Result<usize> {
        let mut held = Vec::new();
        for foundation in self.change.from.iter().chain(&self.change.foundations) {
            held.extend(self.ground.repository.merge_base(foundation, commit)?);
        }
        let held = held.iter().map(String::as_str);
        let asked: Vec<&str> = ["--no-merges"].into_iter().chain(held).collect();
        Ok(self.ground.lacks(&asked, None)?.len())
    }

    fn goes_as_it_is(&self, pushed: Option<&String>) -> Result<bool> {
        let (Ground { repository, base_tip, .. }, change) = (self.ground, self.change);
        if self.private || repository.signs()? || self.leftovers(&change.to)? > 0 {
            return Ok(false);
        }
        // Git would bring back nothing that the base once had and took out.
        let bare = Change { foundations: Vec::new(), ..change.clone() };
        if !bare.stands_on(repository, base_tip)? {
            return Ok(false);
        }
        pushed.map_or(Ok(true), |pushed| repository.is_ancestor(pushed, &change.to))
    }

    /// The remote's commits that have what the change needs. Of the base it takes no more than it
    /// must, so that the files stay those that were proved.
    fn needed(&self) -> Result<Vec<String>> {
        let Ground { base_tip, parents, needs_base, .. } = self.ground;
        let fork = self.ground.repository.merge_base(base_tip, &self.change.to)?;
        let is_enough = if parents.is_empty() { fork == self.change.from } else { !needs_base };
        let of_base = match fork {
            Some(fork) if is_enough => fork,
            _ => base_tip.clone(),
        };
        Ok(parents.iter().rev().cloned().chain([of_base]).collect())
    }
}

impl Ground<'_> {
    fn tips(&self) -> impl Iterator<Item = &String> {
        self.parents.iter().chain([&self.base_tip])
    }

    /// The id and the subject of each commit of `asked` that neither the ground nor `pushed` has,
    /// oldest first.
    pub fn lacks(&self, asked: &[&str], pushed: Option<&String>) -> Result<Vec<(String, String)>> {
        let how = ["--reverse", "--topo-order", "--no-commit-header", "--format=%H %s"];
        let list = self.repository.git("rev-list").args(how).args(asked).arg("--not");
        let lines = list.args(self.tips().chain(pushed)).arg("--").text()?;
        let pairs = lines.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
        Ok(pairs.map(|(id, subject)| (id.to_owned(), subject.to_owned())).collect())
    }

    /// What `commit` has of the base and of the tasks before it.
    fn shared_with(&self, commit: &str) -> Result<Vec<String>> {
        let shared = self.tips().map(|tip| self.repository.merge_base(tip, commit));
        shared.filter_map(Result::transpose).collect()
    }

    /// Those of `commits` that no other has in its history, in their order.
    fn newest<'a>(&self, commits: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
        let newest = self.repository.git("merge-base").arg("--independent").args(commits).text()?;
        Ok(newest.lines().map(str::to_owned).collect())
    }

    /// A commit with all of `commits`. `None` if they conflict.
    fn merged(&self, commits: &[String]) -> Result<Option<String>> {
        if commits.is_empty() {
            return Ok(None);
        }
        let mut rest = self.newest(commits.iter())?;
        let mut all = rest.remove(0);
        for commit in rest {
            let merged = self.repository.merge_trees(&all, &commit)?;
            if !merged.conflicts.is_empty() {
                return Ok(None);
            }
            all = self.repository.commit_tree(&merged.tree, &[&all, &commit], "A trial merge")?;
        }
        Ok(Some(all))
    }

    /// The files of `ground` with `change`. `None` if they conflict.
    fn carried(&self, change: &Change, ground: &str) -> Result<Option<String>> {
        let merged = change.onto(self.repository, ground)?;
        Ok(merged.conflicts.is_empty().then_some(merged.tree))
    }

    /// `change` without what the base on the remote has of it. The local base may lag, and an
    /// earlier pull request of the branch may have been squashed.
    pub fn trimmed(&self, change: &Change, run: &GitState) -> Result<Change> {
        let (repository, mut change) = (self.repository, change.clone());
        let landed = run.branch.as_ref().and_then(|branch| branch.landed.as_ref());
        for commit in repository.merge_base(&self.base_tip, &change.to)?.iter().chain(landed) {
            let Some(from) = &change.from else { break };
            let part = Change { to: commit.clone(), ..change.clone() };
            if ![from, &change.to].contains(&commit)
                && repository.is_known_ancestor(from, commit)?
                && repository.is_ancestor(commit, &change.to)?
                && part.presence(repository, &self.base_tip, None)? == Presence::Present
            {
                change.from = Some(part.to);
            }
        }
        Ok(change)
    }

    /// Fails if `change` stands on commits of the local `base` that the user has not pushed. Says
    /// whether it was proved with work that has been taken out of the base since.
    pub fn require_pushed(&self, change: &Change, base: &str) -> Result<bool> {
        let repository = self.repository;
        let (Some(local), Some(from)) = (repository.tip(base)?, &change.from) else {
            return Ok(false);
        };
        // The reflog knows a commit that has been amended since.
        let asked = ["--fork-point", &format!("refs/heads/{base}"), from];
        let mut taken = Vec::from_iter(repository.git("merge-base").args(asked).text_if_any()?);
        taken.extend(repository.merge_base(&local, from)?);
        // The base may have been merged in by hand. If the run has landed, the fork is its own commit.
        let own = repository
            .git("rev-list")
            .args(["--first-parent", &change.to, "--not", from])
            .text()?;
        taken.extend(repository.merge_base(&local, &change.to)?.filter(|fork| !own.contains(fork)));

        let mut lost_ground = false;
        for commit in taken {
            if self.has_work_of(&commit)? {
                continue;
            }
            let is_rewritten = !repository.is_ancestor(&commit, &local)?;
            let last = if is_rewritten { &local } else { &commit };
            let unpushed = self.lacks(&[last], None)?;
            if !unpushed.is_empty() {
                return Err(unpushed_work(base, &unpushed));
            }
            lost_ground |= is_rewritten;
        }
        Ok(lost_ground)
    }

    /// As the commit itself, or as a copy or a squash of all that leads up to it.
    fn has_work_of(&self, commit: &str) -> Result<bool> {
        if self.lacks(&["-1", commit], None)?.is_empty() {
            return Ok(true);
        }
        let from = self.repository.merge_base(&self.base_tip, commit)?;
        let work = Change { from, to: commit.to_owned(), foundations: Vec::new() };
        Ok(work.presence(self.repository, &self.base_tip, None)? != Presence::Absent)
    }
}

fn conflict(base: &str) -> Error {
    let message = format!(
        "The remote no longer has what this work was built on, and it conflicts with what is there now. Nothing was pushed. Pull {base} first."
    );
    let hint = "Then run `autodev sync` to have the team resolve it.";
    Error::refused(message, hint).action(ActionKind::Sync)
}

fn unpushed_work(base: &str, commits: &[(String, String)]) -> Error {
    let line =
        |(id, subject): &(String, String)| format!("{} {subject}\n", text::first_chars(id, 10));
    let lines =
        text::abridged(&commits.iter().map(line).collect::<String>(), 8 * 1024, "see `git log`");
    Error::refused(
        format!(
            "This work builds on {} of your {base} that the remote lacks, so nothing was pushed.\n\n{}",
            counted(commits.len(), "commit"),
            text::fenced(&lines)
        ),
        format!("Push {base} first, or take those off {base} and run `autodev sync`."),
    )
}
