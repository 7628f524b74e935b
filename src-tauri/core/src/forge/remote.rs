//! Which forge and which repository a project belongs to, going by its git remotes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Forge;
use super::address::Address;
use super::github::GitHub;
use super::gitlab::GitLab;
use super::program::{self, Cli};
use crate::git::repository::Repository;
use crate::model::{Error, Result, text};
use crate::sys::shell;

const PUBLIC_HOSTS: [&str; 2] = ["github.com", "gitlab.com"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    GitHub,
    GitLab,
}

/// Where a project's branches are pushed, and where its issues and pull requests are.
#[derive(Clone)]
pub struct Remotes {
    /// The name of the remote that has the issues and the pull requests.
    pub target: String,
    pub address: Address,
    /// Where git finds that repository, if it is not the one that `target` names.
    pub(super) target_url: Option<String>,
    /// The name of the remote that is pushed to.
    pub source: String,
    /// The path of that repository, if it is a fork.
    pub fork: Option<String>,
    pub(super) folder: PathBuf,
    kind: Kind,
}

impl Remotes {
    /// The remotes for work that is meant for the branch `base`.
    pub fn of(repository: &Repository, base: Option<&str>) -> Result<Self> {
        let names = repository.git("remote").text()?;
        let names: Vec<&str> = names.lines().collect();
        let config = |key: String| repository.git("config").args(["--get", &key]).text_if_any();
        let of_base = |key| base.map_or(Ok(None), |base| config(format!("branch.{base}.{key}")));
        let first = |wanted: &[Option<&str>]| {
            wanted.iter().flatten().find(|name| names.contains(name)).map(|name| name.to_string())
        };
        let only = if let [only] = names[..] { Some(only) } else { None };
        let default = default_repository(repository, &names)?;
        let chosen = default.as_ref().map(|(name, _)| name.as_str());
        let target = first(&[chosen, of_base("remote")?.as_deref(), Some("origin"), only]);
        let target = target.ok_or_else(|| match names.is_empty() {
            true => Error::refused(
                "This repository has no remote.",
                "Add the one on GitHub or GitLab with `git remote add origin URL`.",
            ),
            false => Error::refused(
                format!("None of the remotes {} is the obvious one.", text::some_of(&names)),
                "Name one `origin`, or choose with `git branch --set-upstream-to`.",
            ),
        })?;
        let fork_of_upstream = (target == "upstream").then_some("origin");
        let (for_base, for_all) = (of_base("pushRemote")?, config("remote.pushDefault".into())?);
        let source = first(&[for_base.as_deref(), for_all.as_deref(), fork_of_upstream]);
        let source = source.unwrap_or_else(|| target.clone());

        // `insteadOf` may expand a short name into an address, or turn an address into a mirror.
        let addresses = |name: &str| -> Result<Vec<Address>> {
            let written = config(format!("remote.{name}.url"))?.unwrap_or_default();
            let expanded = repository.git("remote").args(["get-url", "--", name]).text()?;
            Ok([expanded, written].iter().filter_map(|url| Address::parse(url)).collect())
        };
        let candidates = addresses(&target)?;
        let (kind, mut address) = identify(&candidates, repository).ok_or_else(|| {
            let Some(Address { host, .. }) = candidates.first() else {
                return Error::refused(
                    format!("The remote `{target}` is not on GitHub or GitLab."),
                    format!("Point it at one with `git remote set-url {target} URL`."),
                );
            };
            Error::refused(
                format!("The remote `{target}` is on {host}, where neither `gh` nor `glab` is logged in."),
                format!("If that is GitHub or GitLab, run `gh auth login --hostname {host}`, or the same with `glab`."),
            )
        })?;
        let pushed_to = config(format!("remote.{source}.pushurl"))?;
        let pushed_to = match pushed_to.as_deref().and_then(Address::parse) {
            None if source == target => Some(address.clone()),
            None => addresses(&source)?.into_iter().next(),
            address => address,
        };
        let mut target_url = None;
        if let Some((_, Some(path))) = default
            && !path.eq_ignore_ascii_case(&address.path)
        {
            let written = config(format!("remote.{target}.url"))?.unwrap_or_default();
            let (before, after) = written.rsplit_once(&address.path).unwrap_or_default();
            target_url = Some(format!("{before}{path}{after}"));
            address.path = path;
        }
        let fork = pushed_to.map(|it| it.path).filter(|it| !it.eq_ignore_ascii_case(&address.path));
        let folder = repository.root.clone();
        Ok(Self { target, address, target_url, source, fork, folder, kind })
    }

    pub(super) fn template_places(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::GitHub => &[
                ".github/pull_request_template",
                "pull_request_template",
                "docs/pull_request_template",
            ],
            Kind::GitLab => &[".gitlab/merge_request_templates/default"],
        }
    }

    pub(super) fn forge(&self) -> Box<dyn Forge> {
        open(self.kind, &self.address, self.fork.clone(), &self.folder)
    }
}

/// The remote that `gh repo set-default` or `glab` has marked. If the user chose a repository that
/// has no remote, such as the parent of a fork, the mark is that one's path.
fn default_repository(
    repository: &Repository,
    remotes: &[&str],
) -> Result<Option<(String, Option<String>)>> {
    let asked = ["--get-regexp", r"^remote\..*\.(gh-resolved|glab-resolved(-base)?)$"];
    let marks = repository.git("config").args(asked).text_if_any()?.unwrap_or_default();
    Ok(marks.lines().find_map(|line| {
        let (key, value) = line.split_once(' ')?;
        let (name, _) = key.strip_prefix("remote.")?.rsplit_once('.')?;
        if !remotes.contains(&name) || value == "head" || value.starts_with("head:") {
            return None;
        }
        let path = value.strip_prefix("base:").unwrap_or(value);
        // `glab` puts the host first.
        let address = match path.split_once('/') {
            Some((host, rest)) if host.contains('.') && rest.contains('/') => {
                format!("host:{rest}")
            }
            _ => format!("host:{path}"),
        };
        Some((name.to_owned(), Address::parse(&address).map(|it| it.path)))
    }))
}

/// The forge of a repository that a URL names. Its host has to be the project's own or a public
/// one, since a CLI sends a token from the environment to whatever host it is given.
pub(super) fn forge_at(repository: &Repository, address: &Address) -> Result<Box<dyn Forge>> {
    let kind = match PUBLIC_HOSTS.contains(&address.host.as_str()) {
        true => by_name(address).map(|(kind, _)| kind),
        false => {
            let own = Remotes::of(repository, repository.head()?.branch.as_deref())?;
            (own.address.host == address.host).then_some(own.kind)
        }
    };
    let kind = kind.ok_or_else(|| {
        Error::refused(
            format!("That issue is on {}, and this project is not.", address.host),
            "Name an issue on the project's own host, on github.com or on gitlab.com.",
        )
    })?;
    Ok(open(kind, address, None, &repository.root))
}

fn open(kind: Kind, address: &Address, fork: Option<String>, folder: &Path) -> Box<dyn Forge> {
    let (cli, address) = (Cli::new(kind.program(), &address.host, folder), address.clone());
    match kind {
        Kind::GitHub => Box::new(GitHub { cli, address, fork }),
        Kind::GitLab => Box::new(GitLab { cli, address, fork }),
    }
}

impl Kind {
    fn program(self) -> &'static str {
        match self {
            Self::GitHub => "gh",
            Self::GitLab => "glab",
        }
    }
}

/// The first of `candidates` that is on a forge. A host whose name does not say which is asked of
/// the CLIs, each of which knows the hosts that it was logged in to.
fn identify(candidates: &[Address], repository: &Repository) -> Option<(Kind, Address)> {
    let candidates: Vec<Address> =
        candidates.iter().map(|address| behind_alias(address, repository)).collect();
    let by_login = |address: &Address| {
        let knows = |kind: &Kind| {
            let cli = Cli::new(kind.program(), &address.host, &repository.root);
            // For a host that is not in its config, neither command reaches the network.
            match kind {
                Kind::GitHub => cli
                    .text(&["config", "get", "user", "--host", &address.host], "")
                    .is_ok_and(|user| !user.trim().is_empty()),
                Kind::GitLab => {
                    cli.text(&["auth", "status", "--hostname", &address.host], "").is_ok()
                }
            }
        };
        Some(([Kind::GitHub, Kind::GitLab].into_iter().find(knows)?, address.clone()))
    };
    candidates.iter().find_map(by_name).or_else(|| candidates.iter().find_map(by_login))
}

fn by_name(address: &Address) -> Option<(Kind, Address)> {
    let variables = [("GH_HOST", Kind::GitHub), ("GITLAB_HOST", Kind::GitLab)];
    let by_variable = variables.into_iter().find_map(|(name, kind)| {
        let value = std::env::var(name).ok()?.to_lowercase();
        let host = value.rsplit("://").next()?.trim_end_matches('/');
        let same =
            host == address.host || address.ssh && host.split(':').next() == Some(&address.host);
        same.then(|| (kind, Address { host: host.into(), ..address.clone() }))
    });
    // Only a name that its owner gave the host counts, and not one such as `github.com.example`.
    let named = |name: &str| {
        address
            .host
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with('.') && !rest.starts_with(".com."))
    };
    let is_github = named("github") || address.host.ends_with(".ghe.com");
    let kind = if is_github { Kind::GitHub } else { Kind::GitLab };
    by_variable.or((is_github || named("gitlab")).then(|| (kind, address.clone())))
}

/// People with two accounts give a forge a second name in the config of their `ssh`.
fn behind_alias(address: &Address, repository: &Repository) -> Address {
    let may_be_alias = !address.host.contains('.')
        || PUBLIC_HOSTS.iter().any(|host| {
            let name = host.trim_end_matches(".com");
            address.host.contains(name) && address.host != *host
        });
    let resolve = || {
        let configured = repository.git("config").args(["--get", "core.sshCommand"]).text_if_any();
        let ssh = std::env::var("GIT_SSH_COMMAND").ok().or(configured.ok()?);
        let ssh =
            shell::command(&format!("{} -G {}", ssh.as_deref().unwrap_or("ssh"), address.host));
        let config = program::run(ssh, "", Duration::from_secs(10)).ok()?.stdout;
        let host = config.lines().find_map(|line| line.strip_prefix("hostname "))?;
        Address::parse(&format!("{host}:{}", address.path))
    };
    (address.ssh && may_be_alias).then(resolve).flatten().unwrap_or_else(|| address.clone())
}
