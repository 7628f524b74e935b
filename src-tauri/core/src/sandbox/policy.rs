//! What a confined program may see, write and reach, as a pure function.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::caches::Cache;
use super::domains::Domain;
use super::places;
use crate::ecosystem::all;
use crate::model::{Access, SandboxSettings};
use crate::provider::{CLI_FILES, HOOK_FOLDERS, Needs};
use crate::sys::files::entries;
use crate::sys::sandbox::{Rule, Surroundings, expanded, real};

/// The project and the machine, as they were found.
#[derive(Default)]
pub struct Facts {
    /// Where the work is done: the project, a task's worktree, or a fresh checkout.
    pub folder: PathBuf,
    /// The top of its repository.
    pub top: Option<PathBuf>,
    /// What that folder draws on: the project first, then its repository and the objects of that.
    pub sources: Vec<PathBuf>,
    /// What in the folder git would obey: its hooks, and its submodules' links.
    pub git_files: Vec<PathBuf>,
    pub home: PathBuf,
    /// What is seen in the place of the home folder.
    pub private_home: PathBuf,
    pub machine: PathBuf,
    pub state: PathBuf,
    /// This job's own folder.
    pub scratch: PathBuf,
    /// AutoDev itself, and the files that a provider's command line names.
    pub programs: Vec<PathBuf>,
    pub sockets: Vec<PathBuf>,
    pub given: Vec<(PathBuf, Rule)>,
    pub env: BTreeMap<String, String>,
    /// The system can let a folder be written and then forget the writes.
    pub can_discard: bool,
    /// The network is a list.
    pub is_offline: bool,
    pub caches: Vec<Cache>,
    /// What else the user's tools read.
    pub shown: Vec<PathBuf>,
    pub settings: Vec<SettingsFile>,
    /// The hosts that the user has set those tools up for.
    pub mirrors: Vec<Domain>,
    /// The folders of every CLI.
    pub cli_folders: Vec<PathBuf>,
    /// The CLIs that are not the one to run.
    pub others: Vec<Needs>,
}

/// One of the user's settings files, and the copy that is seen in its place.
pub struct SettingsFile {
    pub path: PathBuf,
    pub copy: PathBuf,
    pub hosts: Vec<Domain>,
    pub had_login: bool,
}

/// Who is confined. A check writes, and has no CLI and no browser.
pub struct Who<'a> {
    pub access: Access,
    pub browser: bool,
    pub cli: Option<&'a Needs>,
}

#[derive(Debug)]
pub struct Policy {
    pub rules: Vec<(PathBuf, Rule)>,
    pub unset: Vec<String>,
    /// `None` for an open network.
    pub domains: Option<Vec<Domain>>,
    /// What must not appear or be swapped, each with the writable folder that it lies in.
    pub watched: Vec<(PathBuf, PathBuf)>,
}

/// `caches` says how each of the caches is seen.
pub fn policy(
    settings: &SandboxSettings,
    who: &Who,
    facts: &Facts,
    caches: Vec<(PathBuf, Rule)>,
) -> Policy {
    let mut rules = Rules { facts, all: Vec::new() };
    rules.machine();
    rules.all.extend(caches);
    rules.project(who);
    rules.all.extend(facts.given.iter().cloned());
    rules.vendors();
    who.cli.inspect(|cli| rules.own(cli));
    rules.opened_by_user(settings);
    if who.cli.is_none() {
        rules.vendors();
    }
    let opened: Vec<_> = settings.writable.iter().map(|path| facts.named(path)).collect();
    let names = CLI_FILES.iter().chain(places::EDITOR_FILES).chain(&[".git"]);
    let mut watched = Vec::new();
    for folder in facts.written(who.access) {
        watched.extend(names.clone().map(|name| (folder.to_owned(), folder.join(name))));
    }
    let guarded = who.cli.iter().flat_map(|cli| &cli.guarded);
    watched.extend(guarded.filter_map(|path| Some((path.parent()?.to_owned(), path.clone()))));
    watched.retain(|(_, path)| !opened.contains(path));
    let domains = settings.domains().map(|listed| {
        let named =
            listed.iter().map(String::as_str).chain(all(|it| it.registries).map(|it| &**it));
        let own =
            who.cli.iter().flat_map(|cli| &cli.domains).filter_map(|it| Domain::of_address(it));
        named.filter_map(Domain::parse).chain(own).chain(facts.mirrors.iter().cloned()).collect()
    });
    Policy { rules: rules.all, unset: unset(settings, who, facts), domains, watched }
}

fn unset(settings: &SandboxSettings, who: &Who, facts: &Facts) -> Vec<String> {
    let keys: Vec<&str> = facts.others.iter().flat_map(|cli| &cli.keys).map(|key| &**key).collect();
    let is_own = |name: &str| {
        who.cli.is_some_and(|cli| {
            let borrowed = cli.any_key && name.ends_with("_KEY") && keys.contains(&name);
            borrowed || cli.keys.iter().any(|key| key == name)
        })
    };
    let is_passed_on = |name: &str| {
        settings.variables.iter().any(|named| named.trim() == name)
            && (who.cli.is_some()
                || !keys.contains(&name)
                || places::SECRET_VARIABLES.contains(&name))
    };
    let secret = [places::SECRET_VARIABLES, places::SECRET_PATHS, &keys].concat();
    let mut names: Vec<_> = facts.env.keys().cloned().collect();
    names.retain(|name| secret.contains(&&**name) && !is_own(name) && !is_passed_on(name));
    names
}

impl Facts {
    /// A path from the config: below the home after `~`, and else from the project's folder.
    pub fn named(&self, path: &str) -> PathBuf {
        let path = expanded(path, &self.home);
        let here = self.folder.join(&path);
        let is_inside = || self.top.as_ref().is_some_and(|top| real(&here).starts_with(top));
        match self.sources.first() {
            // A task's worktree has other neighbours than the project.
            Some(project) if path.starts_with("..") && self.is_autodevs() && !is_inside() => {
                real(&project.join(&path))
            }
            _ => here,
        }
    }

    /// Whether the folder is in a checkout that AutoDev made, which holds nothing of the user's.
    fn is_autodevs(&self) -> bool {
        self.top.as_ref().is_some_and(|top| top.starts_with(&self.machine))
    }

    /// The folders of the work that are written. A package's tools write all over its repository.
    pub fn written(&self, access: Access) -> Vec<&Path> {
        let mut folders = Vec::new();
        if access == Access::Write {
            folders.push(&*self.folder);
            if self.is_autodevs() {
                folders.extend(self.top.as_deref().filter(|top| *top != self.folder));
            }
        }
        folders
    }

    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.env.get(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    /// Where a variable has moved `usual`, a path below the home folder, and then where it usually is.
    pub fn places_of(&self, usual: &str) -> Vec<PathBuf> {
        let movers = places::MOVED_BY.iter().chain(all(|it| it.moved_by));
        let moved = movers.filter_map(|(variable, folder)| {
            let moved = self.variable(variable)?;
            Some(moved.join(Path::new(usual).strip_prefix(folder).ok()?).components().collect())
        });
        let mut places: Vec<PathBuf> = moved.chain([self.home.join(usual)]).collect();
        places.dedup();
        places
    }

    pub fn secrets(&self) -> Vec<PathBuf> {
        let usual = places::SECRETS.iter().chain(all(|it| it.secrets));
        // Such as `unix:///run/docker.sock` or `unix:path=/run/bus,guid=1`.
        let named = places::SECRET_PATHS.iter().filter_map(|name| self.env.get(*name));
        let named = named.flat_map(|value| value.split([':', '=', ',', ';']));
        let is_one = |path: &&str| {
            path.starts_with('/') && !path.starts_with("/dev/") && !self.home.starts_with(path)
        };
        usual
            .flat_map(|it| self.places_of(it))
            .chain(named.filter(is_one).map(Into::into))
            .collect()
    }

    fn temporary(&self) -> Vec<PathBuf> {
        let chosen = ["TMPDIR", "XDG_RUNTIME_DIR"].into_iter().filter_map(|it| self.variable(it));
        let chosen =
            chosen.filter(|it| !it.starts_with(&self.folder) && !self.home.starts_with(it));
        // A job's own `/dev` hides it anyway, but only a rule lets the tools beside a home show.
        let memory = self.home.starts_with("/dev/shm").then(|| "/dev/shm".into());
        places::TEMPORARY.iter().map(PathBuf::from).chain(memory).chain(chosen).collect()
    }

    pub fn surroundings(&self, settings: &SandboxSettings) -> Surroundings {
        let covered = [self.temporary(), vec![self.home.clone()]].concat();
        let crowded = places::CROWDED.iter().flat_map(|it| self.places_of(it));
        let own = self.sources.iter().chain([&self.folder, &self.machine]).cloned();
        let opened = settings.writable.iter().map(|path| self.named(path));
        let all_real = |paths: Vec<PathBuf>| Vec::from_iter(paths.iter().map(|it| real(it)));
        let mut distrusted = all_real(own.clone().chain(opened).collect());
        distrusted.retain(|folder| !self.home.starts_with(folder));
        Surroundings {
            home: self.home.clone(),
            crowded: all_real(covered.iter().cloned().chain(crowded).chain(own).collect()),
            covered: all_real(covered),
            distrusted,
        }
    }
}

struct Rules<'a> {
    facts: &'a Facts,
    all: Vec<(PathBuf, Rule)>,
}

impl Rules<'_> {
    fn give<P: AsRef<Path>>(&mut self, rule: Rule, paths: impl IntoIterator<Item = P>) {
        self.all.extend(paths.into_iter().map(|path| (path.as_ref().to_owned(), rule.clone())));
    }

    fn machine(&mut self) {
        let facts = self.facts;
        for (n, folder) in facts.temporary().into_iter().enumerate() {
            self.give(Rule::Temporary(facts.scratch.join(format!("tmp{n}"))), [folder]);
        }
        // A container may call its root the home folder.
        if facts.home.parent().is_some() {
            self.give(Rule::Private(facts.private_home.clone()), [&facts.home]);
        }
        self.give(Rule::Reach, places::SYSTEM);
        // A setting such as `prefix=~/.local` must not lay all of that open.
        let crowded = Vec::from_iter(places::CROWDED.iter().map(|it| facts.home.join(it)));
        let is_crowded = |path: &PathBuf| crowded.iter().any(|it| it.starts_with(path));
        self.give(Rule::Reach, facts.shown.iter().filter(|it| !is_crowded(it)));
        self.give(Rule::Secret, facts.secrets());
        for SettingsFile { path, copy, .. } in &facts.settings {
            self.give(Rule::Secret, [path]);
            self.give(Rule::Replaced(copy.clone()), [path]);
        }
    }

    fn project(&mut self, who: &Who) {
        let Facts { folder, state, machine, .. } = self.facts;
        self.give(Rule::Hidden, [machine]);
        self.give(Rule::Read, self.facts.sources.iter().chain(&self.facts.sockets));
        self.give(if self.facts.can_discard { Rule::Discard } else { Rule::Read }, [folder]);
        let written = self.facts.written(who.access);
        self.give(Rule::Write, &written);
        // Hooks and config by name, so that they stay shut where the user opens `.git` up.
        let own = [".git", ".git/hooks", ".git/config", ".autodev"];
        let names = own.iter().chain(&CLI_FILES).chain(&HOOK_FOLDERS).chain(places::EDITOR_FILES);
        for folder in [&**folder].into_iter().chain(written) {
            self.give(Rule::Guard, names.clone().map(|name| folder.join(name)));
        }
        self.give(Rule::Guard, &self.facts.git_files);
        self.give(Rule::Read, ["attachments", "check-logs"].map(|name| state.join(name)));
        let profile = state.join(crate::store::BROWSER_PROFILE);
        if who.browser {
            self.give(Rule::Write, [profile, state.join("attachments/browser")]);
        } else {
            self.give(Rule::Hidden, [profile]);
        }
    }

    fn vendors(&mut self) {
        let facts = self.facts;
        for cli in &facts.others {
            self.give(Rule::Secret, cli.writable.iter().chain(&cli.readable));
            self.give(Rule::Secret, cli.in_home.iter().map(|name| facts.home.join(name)));
        }
    }

    fn own(&mut self, cli: &Needs) {
        self.give(Rule::Vacant, cli.in_home.iter().map(|name| self.facts.home.join(name)));
        self.give(Rule::Reach, &cli.readable);
        self.give(Rule::Write, cli.writable.iter().chain(&cli.kept));
        self.give(Rule::Guard, &cli.guarded);
        for (n, folder) in cli.emptied.iter().enumerate() {
            self.give(Rule::Private(self.facts.scratch.join(format!("cli{n}"))), [folder]);
        }
    }

    fn opened_by_user(&mut self, settings: &SandboxSettings) {
        let facts = self.facts;
        for path in settings.readable.iter().map(|path| facts.named(path)) {
            // The home itself stays private, since tools write to it.
            if facts.home.starts_with(&path) {
                self.give(Rule::Reach, entries(&facts.home));
            } else if !path.starts_with(&facts.folder) {
                self.all.retain(|(it, rule)| *it != path || !matches!(rule, Rule::Replaced(_)));
                self.give(Rule::Read, [path]);
            }
        }
        for path in settings.writable.iter().map(|path| facts.named(path)) {
            // The pinned copy and the spend are what holds the team, so no setting hands them over.
            let is_own = path.starts_with(&facts.state)
                || path.starts_with(facts.folder.join(".autodev"))
                || (path.starts_with(&facts.machine) && !path.starts_with(&facts.folder));
            self.give(if is_own { Rule::Read } else { Rule::Write }, [path]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Network, Settings};

    const KEYS: [&str; 5] =
        ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "GH_TOKEN", "OPENAI_API_KEY", "SHOP_KEY"];

    fn policy_of(provider: Option<&str>, access: Access, settings: &SandboxSettings) -> Policy {
        let env = KEYS.map(|name| (name.to_owned(), "x".to_owned())).into();
        let home = PathBuf::from("/no/home");
        let (cli, others) =
            crate::provider::needs(provider, &Settings::default(), &home, &home, &env);
        let facts = Facts {
            folder: "/no/home/.autodev/worktrees/task".into(),
            machine: home.join(".autodev"),
            state: home.join(".autodev/state"),
            home,
            env,
            others,
            ..Facts::default()
        };
        policy(settings, &Who { access, browser: false, cli: cli.as_ref() }, &facts, Vec::new())
    }

    /// The last of the rules for the longest path.
    fn rule_at<'a>(policy: &'a Policy, path: &str) -> &'a Rule {
        let path = Path::new("/no/home").join(path);
        let covering = policy.rules.iter().filter(|(place, _)| path.starts_with(place));
        &covering.max_by_key(|(place, _)| place.components().count()).unwrap().1
    }

    #[test]
    fn a_cli_has_its_own_login_and_keys_and_a_check_has_nobodys() {
        let settings = SandboxSettings::default();
        let [claude, opencode, check] = [Some("claude"), Some("opencode"), None]
            .map(|it| policy_of(it, Access::Write, &settings));
        assert_eq!(*rule_at(&claude, ".claude/.credentials.json"), Rule::Write);
        assert_eq!(*rule_at(&claude, ".claude/settings.json"), Rule::Guard);
        assert_eq!(*rule_at(&claude, ".codex/auth.json"), Rule::Secret);
        assert_eq!(*rule_at(&check, ".claude/.credentials.json"), Rule::Secret);
        assert_eq!(claude.unset, ["GH_TOKEN", "OPENAI_API_KEY"]);
        assert_eq!(opencode.unset, ["CLAUDE_CODE_OAUTH_TOKEN", "GH_TOKEN"]);
        assert_eq!(check.unset, KEYS[..4]);
    }

    #[test]
    fn a_worktree_within_the_hidden_state_is_written_only_by_a_writer() {
        let [writer, reader] = [Access::Write, Access::Read]
            .map(|it| policy_of(Some("codex"), it, &Default::default()));
        assert_eq!(*rule_at(&writer, ".autodev/worktrees/task/src"), Rule::Write);
        assert_eq!(*rule_at(&reader, ".autodev/worktrees/task/src"), Rule::Read);
        assert_eq!(*rule_at(&writer, ".autodev/worktrees/other"), Rule::Hidden);
    }

    #[test]
    fn no_setting_opens_the_state_or_gives_a_check_a_login() {
        let settings = SandboxSettings {
            writable: ["~/.autodev", "~/.codex", "~/data", ".autodev"].map(Into::into).into(),
            readable: vec!["~/.aws".into()],
            variables: vec!["OPENAI_API_KEY".into(), "GH_TOKEN".into()],
            ..SandboxSettings::default()
        };
        let check = policy_of(None, Access::Write, &settings);
        assert_eq!(*rule_at(&check, "data/file"), Rule::Write);
        assert_eq!(*rule_at(&check, ".aws/config"), Rule::Read);
        assert_eq!(*rule_at(&check, ".autodev/state/state.json"), Rule::Read);
        assert_eq!(*rule_at(&check, ".autodev/worktrees/task/.autodev/goal.md"), Rule::Read);
        assert_eq!(*rule_at(&check, ".codex/auth.json"), Rule::Secret);
        assert_eq!(check.unset, ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "OPENAI_API_KEY"]);
    }

    #[test]
    fn a_list_is_joined_by_the_registries_and_only_the_turns_own_vendor() {
        let network = Network::Domains(vec!["docs.example".into()]);
        let settings = SandboxSettings { network, ..SandboxSettings::default() };
        let reaches = |provider, host| {
            let domains = policy_of(provider, Access::Write, &settings).domains.unwrap();
            domains.iter().any(|domain| domain.covers(host, 443))
        };
        assert!(reaches(None, "docs.example") && reaches(None, "pypi.org"));
        assert!(reaches(Some("claude"), "api.anthropic.com"));
        assert!(
            !reaches(Some("codex"), "api.anthropic.com") && !reaches(None, "api.anthropic.com")
        );
    }
}
