//! The guarded paths that no mount can hold: those that are missing, and links.
//!
//! To hold a missing path would take a placeholder in the user's project. So what appears at one
//! is given another name when the job ends, before anything outside can obey it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sys::disk;

pub struct Watched {
    folder: PathBuf,
    path: PathBuf,
    before: PathState,
}

#[derive(PartialEq)]
struct PathState {
    /// The first link between the folder and the path, with its target.
    link: Option<(PathBuf, PathBuf)>,
    exists: bool,
}

impl Watched {
    pub fn new((folder, path): (PathBuf, PathBuf)) -> Self {
        Self { before: look(&folder, &path), folder, path }
    }

    /// Undoes what the job did here. Gives what it renamed, and the new name.
    pub fn undo(&self) -> Option<(PathBuf, PathBuf)> {
        let (before, now) = (&self.before, look(&self.folder, &self.path));
        let made = match (&before.link, &now.link) {
            _ if now == *before => return None,
            // The link itself: what it leads to may be the user's.
            (old, Some((link, _))) if *old != now.link => link,
            (Some((link, _)), None) => link,
            _ if now.exists => &self.path,
            _ => return None,
        };
        let names = (1..).map(|n| if n == 1 { ".held".to_owned() } else { format!(".held-{n}") });
        let free =
            names.map(|it| disk::suffixed(made, &it)).find(|it| it.symlink_metadata().is_err())?;
        let renamed = fs::rename(made, &free).is_ok();
        #[cfg(unix)]
        if let Some((link, target)) = &before.link {
            let _ = std::os::unix::fs::symlink(target, link);
        }
        renamed.then(|| (made.clone(), free))
    }
}

fn look(folder: &Path, path: &Path) -> PathState {
    let way = path.ancestors().take_while(|part| *part != folder);
    let link = way.filter_map(|part| Some((part.to_owned(), part.read_link().ok()?))).last();
    PathState { link, exists: path.exists() && !is_empty_folder(path) }
}

/// Such as the mount point that another sandbox leaves.
fn is_empty_folder(path: &Path) -> bool {
    fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}
