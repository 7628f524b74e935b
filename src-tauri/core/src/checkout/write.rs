//! Writing a commit's files into a new folder, which becomes a repository that borrows its objects.
//! Nothing is written to the repository that lends them.

use std::path::Path;

use crate::git::command::Git;
use crate::git::commit::PRIVATE;
use crate::git::path::{self, RepoPath};
use crate::git::repository::{QUIET, Repository};
use crate::model::Result;
use crate::sys::disk::{self, Durability};
use crate::sys::{files, side_by_side};

/// `source` is the top of the lending working tree. With no commit, `top` stays empty.
pub fn commit(source: &Path, top: &Path, commit: Option<&str>) -> Result<()> {
    let lender = |verb| Git::new(source, &QUIET, verb);
    let asked =
        ["--path-format=absolute", "--git-dir", "--git-path", "objects", "--show-object-format"];
    let answer = lender("rev-parse").args(asked).run()?;
    let mut lines = answer.split(|byte| *byte == b'\n');
    let mut line = || lines.next().unwrap_or_default();
    let (git_dir, objects, format) = (files::path_from_bytes(line()), line(), line());

    disk::ensure_dir(top)?;
    let init = Git::new(top, &[], "init").args(["-q", "--template="]);
    init.arg(format!("--object-format={}", String::from_utf8_lossy(format))).run()?;
    let write = |name: &str, bytes: &[u8]| {
        disk::write_private(&top.join(".git").join(name), bytes, Durability::Unsynced)
    };
    write("objects/info/alternates", &[objects, b"\n"].concat())?;
    let Some(commit) = commit else { return Ok(()) };
    write("HEAD", format!("{commit}\n").as_bytes())?;

    // The lender's git writes the files, so that its filters, such as Git LFS, apply.
    let config =
        [&QUIET[..], &PRIVATE, &["checkout.workers=0", "submodule.recurse=false"]].concat();
    let files = Git::new(top, &config, "read-tree").args(["--reset", "-u", commit]);
    let files = files.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", top);
    // Builds read tags for their version, and checks compare with branches.
    let refs = lender("for-each-ref").args([
        "--format=%(objectname) %(refname)",
        "refs/heads",
        "refs/remotes",
        "refs/tags",
    ]);
    let (written, refs) =
        side_by_side(|| files.env("GIT_INDEX_FILE", top.join(".git/index")).run(), || refs.run());
    written?;
    write("packed-refs", &refs?)?;
    submodules(source, top, commit)
}

/// Writes `files` of `source`, each a path with its mode and blob, into the checkout at `top`.
pub fn files<'a>(
    source: &Repository,
    top: &Path,
    files: impl Iterator<Item = (&'a RepoPath, &'a str)>,
) -> Result<()> {
    let git = |verb| {
        let git =
            Git::new(top, &[&QUIET[..], &PRIVATE].concat(), verb).env("GIT_DIR", &source.git_dir);
        git.env("GIT_WORK_TREE", top).env("GIT_INDEX_FILE", top.join(".git/second-index"))
    };
    let entry = |(path, entry): (&RepoPath, &str)| {
        [entry.as_bytes(), b"\t", &source.prefix, path, b"\0"].concat()
    };
    git("update-index")
        .args(["-z", "--index-info"])
        .input(files.flat_map(entry).collect::<Vec<u8>>())
        .run()?;
    git("checkout-index").args(["--force", "--all"]).run().map(drop)
}

/// Fills each submodule of `revision` that `source` has checked out, with no network.
pub fn submodules(source: &Path, top: &Path, revision: &str) -> Result<()> {
    if !top.join(".gitmodules").is_file() {
        return Ok(());
    }
    let listing = Git::new(top, &QUIET, "ls-tree").args(["-r", "-d", "-z", revision]).run()?;
    for entry in path::fields(&listing).filter_map(|entry| entry.strip_prefix(b"160000 commit ")) {
        let Some(tab) = memchr::memchr(b'\t', entry) else { continue };
        let (id, path) =
            (String::from_utf8_lossy(&entry[..tab]), RepoPath::from(&entry[tab + 1..]));
        if path.under(source).join(".git").exists() {
            commit(&path.under(source), &path.under(top), Some(&id))?;
        }
    }
    Ok(())
}
