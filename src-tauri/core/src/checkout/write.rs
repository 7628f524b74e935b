//! Writing a commit's files into a new folder, which becomes a repository that borrows its objects.
//! Nothing is written to the repository that lends them.

use std::path::Path;

use crate::git::command::Git;
use crate::git::commit::PRIVATE;
use crate::git::path::{self, RepoPath};
use crate::git::ref_format;
use crate::git::repository::{QUIET, Repository};
use crate::model::Result;
use crate::sys::disk::{self, Durability};
use crate::sys::{files, side_by_side};

/// HEAD is on a branch there, as it is in a worktree: some builds ask for its name.
const BRANCH: &str = "refs/heads/autodev-checkout";

/// The starts of the settings that describe how the lender itself is stored, or start its programs.
#[rustfmt::skip]
const NOT_LENT: &[&str] = &[
    "core.repositoryformatversion", "core.bare", "core.worktree", "core.hookspath", "core.fsmonitor",
    "core.splitindex", "core.untrackedcache", "index.", "extensions.", "include.", "includeif.",
];

/// `source` is the top of the lending working tree. With no commit, `top` stays empty.
pub fn commit(source: &Path, top: &Path, commit: Option<&str>) -> Result<()> {
    let lender = |verb| Git::new(source, &QUIET, verb);
    let asked = ["--path-format=absolute", "--git-dir", "--git-common-dir", "--show-object-format"];
    let answer = lender("rev-parse").args(asked).run()?;
    let mut lines = answer.split(|byte| *byte == b'\n');
    let mut line = || lines.next().unwrap_or_default();
    let (git_dir, common_dir) = (files::path_from_bytes(line()), files::path_from_bytes(line()));
    let format = String::from_utf8_lossy(line());

    disk::ensure_dir(top)?;
    let own = top.join(".git");
    let init = Git::new(top, &[], "init").args(["-q", "--template="]);
    init.arg(format!("--object-format={format}")).run()?;
    ref_format::use_files(&own)?;
    let write = |name: &str, bytes: &[u8]| {
        let file = own.join(name);
        file.parent().map(disk::ensure_dir).transpose()?;
        disk::write_private(&file, bytes, Durability::Unsynced)
    };
    let objects = common_dir.join("objects");
    write("objects/info/alternates", &[objects.as_os_str().as_encoded_bytes(), b"\n"].concat())?;
    let Some(commit) = commit else { return Ok(()) };
    write(BRANCH, format!("{commit}\n").as_bytes())?;
    write("HEAD", format!("ref: {BRANCH}\n").as_bytes())?;
    // Where the history ends, which files are checked out, and what git does to them.
    let shared = ["shallow", "info/attributes", "info/exclude"].map(|name| (&common_dir, name));
    for (folder, name) in shared.into_iter().chain([(&git_dir, "info/sparse-checkout")]) {
        if let Some(bytes) = disk::read(&folder.join(name))? {
            write(name, &bytes)?;
        }
    }

    // The lender's git writes the files, so that its filters, such as Git LFS, apply.
    let mut config =
        [&QUIET[..], &PRIVATE, &["checkout.workers=0", "submodule.recurse=false"]].concat();
    config.retain(|setting| !setting.starts_with("core.sparseCheckout"));
    let files = Git::new(top, &config, "read-tree").args(["--reset", "-u", commit]);
    let files = files.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", top);
    // Builds read tags for their version, and checks compare with branches.
    let kinds = ["refs/heads", "refs/notes", "refs/remotes", "refs/replace", "refs/tags"];
    let refs = lender("for-each-ref").arg("--format=%(objectname) %(refname)").args(kinds);
    let settings = lender("config").args(["--list", "-z", "--show-scope"]);
    let (written, (refs, settings)) = side_by_side(
        || files.env("GIT_INDEX_FILE", own.join("index")).run(),
        || (refs.run(), settings.run()),
    );
    written?;
    let config = lent_config(&settings?, &common_dir);
    disk::append(&own.join("config"), config.as_bytes(), Durability::Unsynced)?;
    write("packed-refs", &refs?)?;
    submodules(source, top, commit)
}

/// The lender's own settings as a config file. They hold its remotes, from which a partial clone
/// fetches what it lacks, and its filters. Git LFS shares the lender's files, as in a worktree.
fn lent_config(listing: &[u8], common_dir: &Path) -> String {
    let quoted = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let large_files = common_dir.join("lfs");
    let mut config = format!("[lfs]\n\tstorage = \"{}\"\n", quoted(&large_files.to_string_lossy()));
    let mut fields = path::fields(listing);
    while let (Some(scope), Some(entry)) = (fields.next(), fields.next()) {
        let entry = String::from_utf8_lossy(entry);
        let (key, value) = entry.split_once('\n').unwrap_or((&entry, "true"));
        let is_lent = !NOT_LENT.iter().any(|start| key.starts_with(start));
        if let (b"local" | b"worktree", true, Some((place, name))) =
            (scope, is_lent, key.rsplit_once('.'))
        {
            let heading = match place.split_once('.') {
                Some((section, part)) => format!("{section} \"{}\"", quoted(part)),
                None => place.to_owned(),
            };
            config += &format!("[{heading}]\n\t{name} = \"{}\"\n", quoted(value));
        }
    }
    config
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
        // That file is written last, and the team may have worked in the submodule since.
        let is_filled = path.under(top).join(".git/packed-refs").exists();
        if path.under(source).join(".git").exists() && !is_filled {
            commit(&path.under(source), &path.under(top), Some(&id))?;
        }
    }
    Ok(())
}
