//! Which commits a push sends. The remote gains the run's own change and nothing else, and what
//! it has of the branch is only ever added to.
//!
//! The run's commits go as they are if all that they stand on is there. Otherwise they are made
//! again on what is. No local branch moves.

use crate::git::change::{Change, Presence};
use crate::git::replay;
use crate::git::repository::Repository;
use crate::model::text::{self, counted};
use crate::model::{ActionKind, Error, Result};

/// What the remote has for the change to stand on.
#[derive(Default)]
pub struct Ground {
    /// The base's name there, and its last commit.
    pub base: String,
    pub base_tip: String,
    /// The last pushed commits of the tasks before it, whose work the base lacks.
    pub parents: Vec<String>,
    /// The work of another of those tasks is only in the base.
    pub needs_base: bool,
}

/// What the remote has of the run's branch.
pub struct Earlier {
    pub commit: String,
    /// The run's change as it was then, if that is known.
    pub change: Option<Change>,
}

pub struct Outgoing<'a> {
    pub repository: &'a Repository,
    pub change: &'a Change,
    pub ground: &'a Ground,
    /// Of a commit that stands for several.
    pub subject: &'a str,
    /// None of the run's own messages may go.
    pub private: bool,
    /// A preview signs nothing, since that can ask for a passphrase.
    pub for_preview: bool,
}

impl Outgoing<'_> {
    /// The commit for the remote branch to end at. It descends from `earlier`.
    pub fn commit(&self, earlier: Option<&Earlier>) -> Result<String> {
        let Self { repository, change, .. } = *self;
        if self.goes_as_it_is(earlier)? {
            return Ok(change.to.clone());
        }
        let pushed = earlier.map(|earlier| &earlier.commit);
        let sent = earlier.and_then(|earlier| earlier.change.as_ref());
        if let (Some(pushed), Some(sent)) = (pushed, sent)
            && sent.to == change.to
            && self.holds_only(pushed, change)?
        {
            return Ok(pushed.clone());
        }
        let mut parts = self.needed()?;
        if let Some(pushed) = pushed {
            parts.extend(self.shared_with(pushed)?);
        }
        let ground = self.merged(&parts)?.ok_or_else(|| {
            Error::refused(
                "The tasks that it comes after conflict on the remote, so nothing was pushed.",
                "Merge their pull requests first.",
            )
        })?;
        let tree = self.carried(change, &ground)?.ok_or_else(|| self.conflict())?;

        let heads = self.newest(pushed.into_iter().chain(&parts))?;
        let heads: Vec<&str> = heads.iter().map(String::as_str).collect();
        let signs = !self.for_preview && repository.signs()?;
        let tip = match heads[..] {
            [only] => only.to_owned(),
            _ => {
                let so_far = match (pushed, sent) {
                    (None, _) => Some(repository.tree_of(&ground)?),
                    (_, Some(sent)) => self.carried(sent, &ground)?,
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
    pub fn holds_only(&self, commit: &str, change: &Change) -> Result<bool> {
        let Some(ground) = self.merged(&self.shared_with(commit)?)? else { return Ok(false) };
        Ok(self.carried(change, &ground)? == Some(self.repository.tree_of(commit)?))
    }

    /// The id and the subject of each commit that the remote would gain, oldest first.
    pub fn gained(&self, commit: &str, pushed: Option<&String>) -> Result<Vec<(String, String)>> {
        listed(self.repository, &[commit], self.ground.tips().chain(pushed))
    }

    /// How many commits in the history of `commit` the change once stood on, and the base lacks.
    pub fn leftovers(&self, commit: &str) -> Result<usize> {
        let mut held = Vec::new();
        for foundation in self.change.from.iter().chain(&self.change.foundations) {
            held.extend(self.repository.merge_base(foundation, commit)?);
        }
        let held = held.iter().map(String::as_str);
        let asked: Vec<&str> = ["--no-merges"].into_iter().chain(held).collect();
        Ok(listed(self.repository, &asked, self.ground.tips())?.len())
    }

    fn goes_as_it_is(&self, earlier: Option<&Earlier>) -> Result<bool> {
        let Self { repository, change, ground, .. } = *self;
        if self.private || repository.signs()? || self.leftovers(&change.to)? > 0 {
            return Ok(false);
        }
        // Git would bring back nothing that the base once had and took out.
        let bare = Change { foundations: Vec::new(), ..change.clone() };
        if !bare.stands_on(repository, &ground.base_tip)? {
            return Ok(false);
        }
        earlier.map_or(Ok(true), |earlier| repository.is_ancestor(&earlier.commit, &change.to))
    }

    /// The remote's commits that have what the change needs. Of the base it takes no more than it
    /// must, so that the files stay those that were proved.
    fn needed(&self) -> Result<Vec<String>> {
        let Ground { base_tip, parents, needs_base, .. } = self.ground;
        let fork = self.repository.merge_base(base_tip, &self.change.to)?;
        let is_enough = if parents.is_empty() { fork == self.change.from } else { !needs_base };
        let of_base = match fork {
            Some(fork) if is_enough => fork,
            _ => base_tip.clone(),
        };
        Ok(parents.iter().rev().cloned().chain([of_base]).collect())
    }

    /// What `commit` has of the base and of the tasks before it.
    fn shared_with(&self, commit: &str) -> Result<Vec<String>> {
        let shared = self.ground.tips().map(|tip| self.repository.merge_base(tip, commit));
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

    fn conflict(&self) -> Error {
        let base = &self.ground.base;
        Error::refused(
            format!(
                "The remote no longer has what this work was built on, and it conflicts with what is there now. Nothing was pushed. Pull {base} first."
            ),
            "Then run `autodev sync` to have the team resolve it.",
        )
        .action(ActionKind::Sync)
    }
}

impl Ground {
    fn tips(&self) -> impl Iterator<Item = &String> {
        self.parents.iter().chain([&self.base_tip])
    }

    /// Leaves out of `change` what the base on the remote has of it. The local base may lag, and
    /// `landed` is where the branch ended when a pull request of it was last merged.
    pub fn trim(
        &self,
        repository: &Repository,
        change: &mut Change,
        landed: Option<&String>,
    ) -> Result<()> {
        for commit in repository.merge_base(&self.base_tip, &change.to)?.iter().chain(landed) {
            let Some(from) = &change.from else { break };
            let part = Change { to: commit.clone(), ..change.clone() };
            if commit != from
                && *commit != change.to
                && repository.has(commit)?
                && repository.is_ancestor(from, commit)?
                && repository.is_ancestor(commit, &change.to)?
                && part.presence(repository, &self.base_tip, None)? == Presence::Present
            {
                change.from = Some(part.to);
            }
        }
        Ok(())
    }

    /// Fails if `change` stands on commits of the local `base` that the user has not pushed. Says
    /// whether it was proved with work that has been taken out of the base since.
    pub fn require_pushed(
        &self,
        repository: &Repository,
        change: &Change,
        base: &str,
    ) -> Result<bool> {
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
            if self.has_work_of(repository, &commit)? {
                continue;
            }
            let is_rewritten = !repository.is_ancestor(&commit, &local)?;
            let last = if is_rewritten { &local } else { &commit };
            let unpushed = listed(repository, &[last], self.tips())?;
            if !unpushed.is_empty() {
                return Err(unpushed_work(base, &unpushed));
            }
            lost_ground |= is_rewritten;
        }
        Ok(lost_ground)
    }

    /// As the commit itself, or as a copy or a squash of all that leads up to it.
    fn has_work_of(&self, repository: &Repository, commit: &str) -> Result<bool> {
        if listed(repository, &["-1", commit], self.tips())?.is_empty() {
            return Ok(true);
        }
        let from = repository.merge_base(&self.base_tip, commit)?;
        let work = Change { from, to: commit.to_owned(), foundations: Vec::new() };
        Ok(work.presence(repository, &self.base_tip, None)? != Presence::Absent)
    }
}

/// The id and the subject of each commit that `asked` has and none of `known` does, oldest first.
fn listed<'a>(
    repository: &Repository,
    asked: &[&str],
    known: impl Iterator<Item = &'a String>,
) -> Result<Vec<(String, String)>> {
    let how = ["--reverse", "--topo-order", "--no-commit-header", "--format=%H %s"];
    let list = repository.git("rev-list").args(how).args(asked).arg("--not").args(known);
    let lines = list.arg("--").text()?;
    let pairs = lines.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
    Ok(pairs.map(|(id, subject)| (id.to_owned(), subject.to_owned())).collect())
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
