//! Git's dealings with a remote: listing it, and pushing one commit to one branch, never with
//! force. They use the user's hooks, environment and credentials.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use super::program::{self, Ran};
use super::remote::Remotes;
use crate::git::repository::{Repository, is_hash};
use crate::model::forge::Pushed;
use crate::model::{Clearance, Error, ErrorKind, Result, text};

const LOOK_LIMIT: Duration = Duration::from_secs(120);
/// Long enough for a large fetch, or a `pre-push` hook that runs the tests.
const TRANSFER_LIMIT: Duration = Duration::from_secs(30 * 60);
const SAID_BYTES: usize = 16 * 1024;

/// The branches of a remote repository, at one moment.
#[derive(Clone)]
pub struct Branches {
    remote: String,
    /// The name or the URL that git is given.
    place: String,
    tips: BTreeMap<String, String>,
}

impl Branches {
    /// Those of the repository that has the pull requests, and those of the one that is pushed to.
    pub fn list(remotes: &Remotes) -> Result<(Self, Self)> {
        let (source, target) = (&remotes.source, &remotes.target);
        let url = |way: &[&str]| {
            ask(remotes, source, &[&["remote", "get-url"], way, &["--", source]].concat())
        };
        // Asked where the push goes, since the address for fetching may be a mirror that lags.
        let push_url = url(&["--push"])?;
        let own =
            Self::at(remotes, source, if push_url == url(&[])? { source } else { &push_url })?;
        if source == target && remotes.fork.is_none() {
            return Ok((own.clone(), own));
        }
        Ok((Self::at(remotes, target, remotes.target_url.as_ref().unwrap_or(target))?, own))
    }

    fn at(remotes: &Remotes, remote: &str, place: &str) -> Result<Self> {
        let listing = ask(remotes, remote, &["ls-remote", "--heads", "--", place])?;
        Ok(Self::read(remote, place, &listing, "refs/heads/"))
    }

    /// As git last saw them, for when the remote cannot be asked.
    pub fn last_seen(repository: &Repository, remote: &str) -> Result<Self> {
        let folder = format!("refs/remotes/{remote}/");
        let list = repository.git("for-each-ref").arg("--format=%(objectname)\t%(refname)");
        Ok(Self::read(remote, remote, &list.arg(&folder).text()?, &folder))
    }

    fn read(remote: &str, place: &str, listing: &str, prefix: &str) -> Self {
        let tips = listing.lines().filter_map(|line| {
            let (commit, name) = line.split_once('\t')?;
            Some((name.strip_prefix(prefix)?.to_owned(), commit.to_owned()))
        });
        Self { remote: remote.into(), place: place.into(), tips: tips.collect() }
    }

    /// What the local branch `base` is called there. A local `main` may follow a remote `master`.
    pub fn name_of(&self, repository: &Repository, base: &str) -> Result<String> {
        let followed = repository.git("config").args(["--get", &format!("branch.{base}.merge")]);
        let followed = followed.text_if_any()?.unwrap_or_default();
        match followed.strip_prefix("refs/heads/") {
            Some(name) if !self.tips.contains_key(base) => Ok(name.to_owned()),
            _ => Ok(base.to_owned()),
        }
    }

    /// The commit at the end of `branch`, which is fetched if need be.
    pub fn tip(&self, repository: &Repository, branch: &str) -> Result<Option<String>> {
        let Some(tip) = self.tips.get(branch) else { return Ok(None) };
        self.fetch(repository, tip)?;
        Ok(Some(tip.clone()))
    }

    /// Gets only objects. Moving a remote-tracking branch would disarm `--force-with-lease`.
    pub fn fetch(&self, repository: &Repository, commit: &str) -> Result<()> {
        if !is_hash(commit) || repository.has(commit)? {
            return Ok(());
        }
        let mut fetch = Command::new("git");
        fetch.args([
            "fetch",
            "-q",
            "--no-tags",
            "--no-prune",
            "--no-write-fetch-head",
            "--refmap=",
        ]);
        fetch.args(["--no-recurse-submodules", "--no-auto-gc", "--", &self.place, commit]);
        fetch.current_dir(&repository.root);
        let ran = program::run(fetch, "", TRANSFER_LIMIT)?;
        if ran.code == Some(0) { Ok(()) } else { Err(no_access(&self.remote, &ran, &ran.stderr)) }
    }
}

fn ask(remotes: &Remotes, remote: &str, arguments: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(&remotes.folder);
    let ran = program::run(command, "", LOOK_LIMIT)?;
    if ran.code != Some(0) {
        return Err(no_access(remote, &ran, &ran.stderr));
    }
    Ok(ran.stdout.trim_end().to_owned())
}

pub fn push(
    repository: &Repository,
    clearance: &Clearance,
    remote: &str,
    what: &Pushed,
) -> Result<()> {
    repository.cleared(clearance, what.original())?;
    let refspec = format!("{}:refs/heads/{}", what.commit, what.remote_branch);
    let mut push = Command::new("git");
    push.args(["-c", repository.as_user()?.hooks(), "push", "--porcelain"]);
    // The user's config could otherwise send tags and submodules along.
    push.args(["--no-follow-tags", "--recurse-submodules=no", "--", remote, &refspec]);
    push.current_dir(&repository.top);
    let ran = program::run_merged(push, TRANSFER_LIMIT)?;
    if ran.code == Some(0) { Ok(()) } else { Err(failure(remote, &refspec, &ran)) }
}

pub fn not_ours(remote: &str) -> Error {
    Error::new(
        ErrorKind::Conflict,
        format!(
            "The branch on `{remote}` has commits that the run's lacks, and AutoDev never forces a push."
        ),
        "If they belong to this work, pull them into the run's branch. If not, push under another name.",
    )
}

fn failure(remote: &str, refspec: &str, ran: &Ran) -> Error {
    let flagged = format!("!\t{refspec}\t");
    let verdict = ran.stdout.lines().find_map(|line| line.strip_prefix(&flagged));
    let is_gits = |line: &str| {
        line == "Done"
            || line.starts_with("error: failed to push some refs")
            || line.starts_with(&flagged)
    };
    let said: Vec<&str> = ran.stdout.lines().filter(|line| !is_gits(line)).collect();
    let said = said.join("\n");
    let hint = "Deal with what it says, then try again.";
    match verdict.and_then(|verdict| verdict.split_once(']')) {
        Some(("[rejected", _)) => not_ours(remote),
        Some(("[remote rejected", reason)) => {
            let cause = format!("The remote `{remote}` refused the push{reason}.");
            Error::refused(with_output(&cause, &said), hint)
        }
        // Only the hook fails a push with no word on the branch, and with the connection whole.
        None if ran.code == Some(1) && !said.contains("the remote end hung up") => {
            Error::refused(with_output("Your `pre-push` hook refused the push.", &said), hint)
        }
        _ => no_access(remote, ran, &said),
    }
}

/// Git has no form for programs of why it could not connect, so the words have to tell.
fn no_access(remote: &str, ran: &Ran, said: &str) -> Error {
    let lower = said.to_lowercase();
    let says = |phrases: &str| phrases.split('|').any(|phrase| lower.contains(phrase));
    let (kind, cause, hint) = if ran.code.is_none() {
        (ErrorKind::Busy, "Git took too long with", "Try again in a few minutes.")
    } else if says(
        "could not read username|could not read password|authentication failed|(publickey",
    ) {
        let hint = "Give git a login that needs no typing: an SSH agent, a credential helper, or `gh auth setup-git`.";
        (ErrorKind::Refused, "Git has no login for", hint)
    } else if says(
        "could not resolve|failed to connect|timed out|connection re|connection closed|unreachable|error: 5|error: 429|http 5|[remote failure",
    ) {
        (ErrorKind::Busy, "Git cannot reach", "Try again in a few minutes.")
    } else if says("permission to|error: 403|not allowed to push") {
        let hint = "Ask for write access, or add your fork as a remote and name it in `git config remote.pushDefault`.";
        (ErrorKind::Refused, "You have no right to push to", hint)
    } else {
        (ErrorKind::System, "Git failed with", "Deal with what it says, then try again.")
    };
    Error::new(kind, with_output(&format!("{cause} the remote `{remote}`."), said), hint)
}

fn with_output(cause: &str, output: &str) -> String {
    let output = console::strip_ansi_codes(output);
    let lines: Vec<&str> = output.lines().map(str::trim_end).collect();
    let output = text::abridged(lines.join("\n").trim_matches('\n'), SAID_BYTES, "it was too long");
    if output.is_empty() {
        cause.to_owned()
    } else {
        format!("{cause}\n\n{}", text::fenced(&output))
    }
}
