//! Making a run's own commits again: on another parent, or with the user's signature.

use super::change::Change;
use super::commit::has_identity;
use super::repository::Repository;
use crate::model::{Error, Result};

/// One of the run's own commits.
pub struct OwnCommit {
    id: String,
    tree: String,
    parent: Option<String>,
    /// Name, address and date.
    author: [String; 3],
    pub message: String,
}

impl Repository {
    /// Whether the user's own commits are signed.
    pub fn signs(&self) -> Result<bool> {
        let asked = self.git("config").args(["--type=bool", "--get", "commit.gpgSign"]);
        Ok(asked.text_if_any()?.as_deref() == Some("true"))
    }
}

impl Change {
    /// Oldest first, and without the merges that brought the base in.
    pub fn commits(&self, repository: &Repository) -> Result<Vec<OwnCommit>> {
        let format = "--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%aI%x00%B%x00";
        let how = ["--reverse", "--first-parent", "--no-merges", "--no-commit-header", format];
        let list = repository.git("rev-list").args(how).args([&self.to, "--not"]);
        let listing = list.args(self.from.iter().chain(&self.foundations)).arg("--").text()?;
        let fields: Vec<&str> = listing.split('\0').collect();
        let commits =
            fields.as_chunks().0.iter().map(|[id, tree, parent, name, email, date, message]| {
                OwnCommit {
                    id: id.trim().to_owned(),
                    tree: tree.to_string(),
                    parent: (!parent.is_empty()).then(|| parent.to_string()),
                    author: [name, email, date].map(|field| field.to_string()),
                    message: message.to_string(),
                }
            });
        Ok(commits.collect())
    }

    /// New commits on `onto` that end in `tree`, signed if `signs`. They are the run's own,
    /// one for one. Where those do not come to `tree`, as after a resolved conflict, it is a single
    /// commit with `subject`. No branch moves.
    pub fn replay(
        &self,
        repository: &Repository,
        onto: Option<&str>,
        tree: &str,
        subject: &str,
        signs: bool,
    ) -> Result<String> {
        let commits = self.commits(repository)?;
        let trees = trees_on(repository, &commits, onto)?;
        if trees.last().is_none_or(|(_, last)| last != tree) {
            return write(
                repository,
                tree,
                onto.as_slice(),
                &summary(subject, &commits),
                None,
                signs,
            );
        }
        let mut tip = onto.map(str::to_owned);
        for (commit, tree) in trees {
            let author = Some(&commit.author);
            tip = Some(write(
                repository,
                &tree,
                tip.as_deref().as_slice(),
                &commit.message,
                author,
                signs,
            )?);
        }
        Ok(tip.unwrap_or_default())
    }
}

/// The message of one commit that stands for all of `commits`.
pub fn summary(subject: &str, commits: &[OwnCommit]) -> String {
    let line = |commit: &OwnCommit| format!("- {}\n", commit.message.lines().next().unwrap_or(""));
    format!("{subject}\n\n{}", commits.iter().map(line).collect::<String>())
}

/// The tree that each commit has on top of `onto`. Empty if one of them conflicts.
fn trees_on<'a>(
    repository: &Repository,
    commits: &'a [OwnCommit],
    onto: Option<&str>,
) -> Result<Vec<(&'a OwnCommit, String)>> {
    let tree_of = |commit: Option<&str>| match commit {
        Some(commit) => repository.tree_of(commit),
        None => repository.empty_tree(),
    };
    let (mut current, mut trees) = (tree_of(onto)?, Vec::new());
    for commit in commits {
        let parent = commit.parent.as_deref();
        let next = if tree_of(parent)? == current {
            commit.tree.clone()
        } else {
            let merged = repository.carry_over(parent, &commit.id, &current)?;
            if !merged.conflicts.is_empty() {
                return Ok(Vec::new());
            }
            merged.tree
        };
        if next != current {
            trees.push((commit, next.clone()));
        }
        current = next;
    }
    Ok(trees)
}

/// A commit that no branch has yet. With no `author`, it is the user's.
pub fn write(
    repository: &Repository,
    tree: &str,
    parents: &[&str],
    message: &str,
    author: Option<&[String; 3]>,
    signs: bool,
) -> Result<String> {
    let mut git = repository.git("commit-tree").arg(if signs { "-S" } else { "--no-gpg-sign" });
    if !has_identity(repository)? {
        git = git.by_autodev();
    }
    if let Some([name, email, date]) = author {
        git = git.env("GIT_AUTHOR_NAME", name).env("GIT_AUTHOR_EMAIL", email);
        git = git.env("GIT_AUTHOR_DATE", date);
    }
    let written =
        git.arg(tree).args(parents.iter().flat_map(|it| ["-p", it])).input(message).text();
    if !signs {
        return written;
    }
    written.map_err(|cause| Error {
        message: format!("The commits could not be signed. {} Nothing was changed.", cause.message),
        hint: "Unlock your signing key, then try again.".into(),
        ..cause
    })
}
