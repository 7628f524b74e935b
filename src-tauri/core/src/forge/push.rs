//! Pushing one commit to one branch, never with force, and with the user's hooks and credentials.

use std::process::Command;
use std::time::Duration;

use super::program::{self, Ran};
use super::remote::Remotes;
use crate::git::repository::Repository;
use crate::model::{Error, ErrorKind, Result, text};

const LOOK_LIMIT: Duration = Duration::from_secs(120);
/// Long enough for a `pre-push` hook that runs the tests.
const PUSH_LIMIT: Duration = Duration::from_secs(30 * 60);

/// The commit at the end of `branch` on the remote `name`, if it has such a branch.
pub fn remote_tip(
    repository: &Repository,
    remotes: &Remotes,
    name: &str,
    branch: &str,
) -> Result<Option<String>> {
    // Asked where the push goes, since the address for fetching may be a mirror that lags.
    let way = (name == remotes.source).then_some("--push");
    let url = repository.git("remote").arg("get-url").args(way).args(["--", name]).text()?;
    let reference = format!("refs/heads/{branch}");
    let listing = git(remotes, name, &["ls-remote", "--", &url, &reference], LOOK_LIMIT)?;
    let mut lines = listing.lines().filter_map(|line| line.split_once('\t'));
    Ok(lines.find(|(_, name)| *name == reference).map(|(commit, _)| commit.to_owned()))
}

pub fn push(remotes: &Remotes, commit: &str, branch: &str) -> Result<()> {
    let refspec = format!("{commit}:refs/heads/{branch}");
    // The user's config could otherwise send tags and submodules along.
    let only = ["push", "--no-follow-tags", "--recurse-submodules=no", "--"];
    let push = [&only[..], &[&remotes.source, &refspec]].concat();
    git(remotes, &remotes.source, &push, PUSH_LIMIT).map(drop)
}

fn git(remotes: &Remotes, name: &str, arguments: &[&str], limit: Duration) -> Result<String> {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(&remotes.folder);
    let ran = program::run(command, "", limit)?;
    if ran.code == Some(0) { Ok(ran.stdout) } else { Err(failure(name, &ran)) }
}

fn failure(remote: &str, ran: &Ran) -> Error {
    let lines: Vec<&str> = ran.stderr.lines().filter(|line| !line.starts_with("hint:")).collect();
    let said = text::sentence(&lines.join(" "));
    let lower = ran.stderr.to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let unreachable = [
        "could not resolve host",
        "failed to connect",
        "timed out",
        "connection re",
        "unreachable",
        "error: 5",
        "error: 429",
    ];
    if ran.code.is_none() || says(&unreachable) {
        let said = if ran.code.is_none() { "it took too long.".into() } else { said };
        let message = format!("The remote `{remote}` cannot be reached: {said}");
        Error::new(ErrorKind::Busy, message, "Try again in a few minutes.")
    } else if says(&[
        "could not read username",
        "could not read password",
        "authentication failed",
        "(publickey",
    ]) {
        Error::refused(
            format!("Git has no login for the remote `{remote}`: {said}"),
            "Give git a login that needs no typing: an SSH agent, a credential helper, or `gh auth setup-git`.",
        )
    } else if says(&["(fetch first)", "(non-fast-forward)"]) {
        Error::new(
            ErrorKind::Conflict,
            format!(
                "The branch on `{remote}` has commits that the run's lacks, and AutoDev never forces a push."
            ),
            "If they belong to this work, pull them into the run's branch. If not, push under another name.",
        )
    } else if says(&["denied", "error: 403", "not allowed", "[remote rejected]", "not found"]) {
        Error::refused(
            format!("You have no right to push to the remote `{remote}`: {said}"),
            "Ask for write access, or add your fork as a remote and name it in `git config remote.pushDefault`.",
        )
    } else {
        Error::system(
            format!("Git cannot push to the remote `{remote}`: {said}"),
            "Fix that, then try again.",
        )
    }
}
