//! Git commands as the user would give them: with their hooks, their signature and their name.

use std::path::{Path, PathBuf};

use super::command::Git;
use super::commit::has_identity;
use super::repository::Repository;
use crate::model::Result;
use crate::sys::files;

pub struct AsUser {
    top: PathBuf,
    hooks: String,
    hooks_folder: PathBuf,
    identified: bool,
}

impl Repository {
    pub fn as_user(&self) -> Result<AsUser> {
        // A relative `core.hooksPath`, as husky sets, names an ignored folder that a worktree lacks.
        let mut hooks = hooks_of(&self.users_folder)?;
        if let Some(main) = self.common_dir.parent()
            && self.git_dir != self.common_dir
            && !hooks.is_dir()
        {
            hooks = hooks_of(main).unwrap_or(hooks);
        }
        let (hooks, hooks_folder) = (format!("core.hooksPath={}", hooks.display()), hooks);
        Ok(AsUser { top: self.top.clone(), hooks, hooks_folder, identified: has_identity(self)? })
    }
}

impl AsUser {
    /// The `-c` option that makes a git command run the user's hooks.
    pub fn hooks(&self) -> &str {
        &self.hooks
    }

    pub fn has_hook(&self, name: &str) -> bool {
        self.hooks_folder.join(name).exists()
    }

    pub fn git(&self, verb: &'static str) -> Git {
        let git = Git::new(&self.top, &[&self.hooks], verb).env("GIT_EDITOR", ":");
        if self.identified { git } else { git.by_autodev() }
    }
}

fn hooks_of(folder: &Path) -> Result<PathBuf> {
    let asked = ["--path-format=absolute", "--git-path", "hooks"];
    let answer = Git::new(folder, &[], "rev-parse").args(asked).run()?;
    Ok(files::path_from_bytes(answer.trim_ascii_end()))
}
