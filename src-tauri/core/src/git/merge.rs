//! Merges that are worked out among objects, and touch no file, index or branch.

use super::commit::has_identity;
use super::path::{self, Paths, RepoPath};
use super::repository::Repository;
use crate::model::text::some_of;
use crate::model::{Error, Result};
use crate::sys::copy;

const LONG_AGO: &str = "2000-01-01T00:00:00Z";

pub struct Merged {
    /// It holds conflict markers where there are conflicts.
    pub tree: String,
    /// From the top of the repository.
    pub conflicts: Paths,
}

impl Repository {
    pub fn merge_trees(&self, ours: &str, theirs: &str) -> Result<Merged> {
        let how =
            ["--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories"];
        let (_, output) = self.git_at_top("merge-tree").args(how).args([ours, theirs]).answer()?;
        let mut fields = path::fields(&output);
        let tree = String::from_utf8_lossy(fields.next().unwrap_or_default()).into_owned();
        Ok(Merged { tree, conflicts: fields.map(RepoPath::from).collect() })
    }

    /// What `onto` would hold with the change from `from` to `to`, whatever their history.
    pub fn carry_over(&self, from: Option<&str>, to: &str, onto: &str) -> Result<Merged> {
        // `merge-tree --merge-base` needs git 2.40, so both get a history that says the same.
        let side = |commit: &str| {
            let git = self.git("commit-tree").args(["--no-gpg-sign", "-m", "A side of a merge"]);
            let git = git.args(from.iter().flat_map(|parent| ["-p", parent])).by_autodev();
            // With a fixed date, asking again leaves no more garbage.
            let git = git.env("GIT_AUTHOR_DATE", LONG_AGO).env("GIT_COMMITTER_DATE", LONG_AGO);
            git.arg(format!("{commit}^{{tree}}")).text()
        };
        self.merge_trees(&side(onto)?, &side(to)?)
    }

    /// A commit that no branch has yet. No hook runs, and it is not signed.
    pub fn commit_tree(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let git = self.git("commit-tree").args(["--no-gpg-sign", tree]).input(message);
        let git = if has_identity(self)? { git } else { git.by_autodev() };
        git.args(parents.iter().flat_map(|parent| ["-p", parent])).text()
    }

    /// Takes the files and the index from one commit to another, as `git switch` does. It changes
    /// nothing if that would overwrite uncommitted work, or a file that git does not track.
    pub fn move_files(&self, from: &str, to: &str) -> Result<()> {
        self.await_index()?;
        self.undo_setup_changes(from, to)?;
        self.require_free(from, to)?;
        self.git_at_top("update-index").args(["-q", "--refresh"]).answer()?;
        self.git_at_top("read-tree").args(["-m", "-u", from, to]).run().map(drop)
    }

    /// Fails if going from `from` to `to` would write over something that git does not track.
    /// Git itself takes ignored files for expendable, and in a real merge no flag stops it.
    pub fn require_free(&self, from: &str, to: &str) -> Result<()> {
        if from == to {
            return Ok(());
        }
        let how = ["-r", "-z", "--no-renames", "--name-only", "--ignore-submodules"];
        let git = self.git_at_top("diff-tree").args(how).args(["--diff-filter=A", from, to]);
        let added = git.run()?;
        let mut in_the_way = Paths::new();
        for added in path::fields(&added).map(RepoPath::from) {
            let is_file = |folder: &RepoPath| {
                folder.under(&self.top).symlink_metadata().is_ok_and(|it| !it.is_dir())
            };
            in_the_way.extend(added.folders().map(RepoPath::from).find(is_file));
            copy::walk(&added.under(&self.top), &mut |found, metadata| {
                if !metadata.is_dir() {
                    in_the_way.extend(found.strip_prefix(&self.top).map(RepoPath::of));
                }
                true
            });
        }
        if !in_the_way.is_empty() {
            let tracked = self.git_at_top("ls-files").arg("-z").run()?;
            path::fields(&tracked).for_each(|path| drop(in_the_way.take(path)));
        }
        if in_the_way.is_empty() {
            return Ok(());
        }
        let files = some_of(&in_the_way);
        Err(Error::refused(
            format!(
                "Files of yours that git does not track would be overwritten: {files}. Nothing was changed."
            ),
            "Move them away, then try again.",
        ))
    }

    /// Moves a branch, if it is still at `from`.
    pub fn move_branch(&self, name: &str, from: &str, to: &str, why: &str) -> Result<()> {
        let (reason, reference) = (format!("autodev: {why}"), format!("refs/heads/{name}"));
        self.git("update-ref").args(["-m", &reason, &reference, to, from]).run().map(drop)
    }
}
