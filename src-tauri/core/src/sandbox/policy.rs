//! What a confined program may see, write and reach, as a pure function.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::domains::Domain;
use super::places;
use crate::model::{Access, SandboxSettings};
use crate::provider::{CLI_FILES, HOOK_FOLDERS, Needs};
use crate::sys::sandbox::Rule;

/// The project and the machine, as they were found.
#[derive(Default)]
pub struct Facts {
    /// Where the work is done: the project, a task's worktree, or a fresh checkout.
    pub folder: PathBuf,
    /// What that folder draws on: the project, its repository and the objects of that.
    pub sources: Vec<PathBuf>,
    /// What in the folder git would obey: its hooks, and its submodules' links.
    pub git_files: Vec<PathBuf>,
    pub home: PathBuf,
    pub home_entries: Vec<PathBuf>,
    pub machine: PathBuf,
    pub state: PathBuf,
    /// This job's own folder.
    pub scratch: PathBuf,
    /// AutoDev itself, and the files that a provider's command line names.
    pub programs: Vec<PathBuf>,
    pub sockets: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
    /// The system can let a folder be written and then forget the writes.
    pub can_discard: bool,
    /// The user's npm settings without their tokens, if they have any.
    pub plain_npm_settings: Option<PathBuf>,
    /// The CLIs that are not the one to run.
    pub others: Vec<Needs>,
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

pub fn policy(settings: &SandboxSettings, who: &Who, facts: &Facts) -> Policy {
    let mut rules = Rules { facts, all: Vec::new() };
    rules.machine();
    rules.project(who);
    rules.vendors();
    who.cli.inspect(|cli| rules.own(cli));
    rules.opened_by_user(settings);
    if who.cli.is_none() {
        rules.vendors();
    }
    let opened: Vec<_> = settings.writable.iter().map(|path| facts.named(path)).collect();
    let in_folder = CLI_FILES.iter().chain(&[".git"]).map(|name| facts.folder.join(name));
    let in_folder = in_folder.map(|path| (facts.folder.clone(), path));
    let in_own = who.cli.iter().flat_map(|cli| {
        cli.guarded.iter().filter_map(|path| Some((path.parent()?.to_owned(), path.clone())))
    });
    let watched = in_folder.filter(|_| who.access == Access::Write).chain(in_own);
    let domains = settings.domains().map(|listed| {
        let own = who.cli.iter().flat_map(|cli| &cli.domains);
        let all = listed.iter().chain(own).map(String::as_str);
        all.chain(places::REGISTRIES.iter().copied()).filter_map(Domain::parse).collect()
    });
    Policy {
        rules: rules.all,
        unset: unset(settings, who, facts),
        domains,
        watched: watched.filter(|(_, path)| !opened.contains(path)).collect(),
    }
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
    fn named(&self, path: &str) -> PathBuf {
        let path = Path::new(path.trim());
        let below_home = ["~", "$HOME", "${HOME}"].iter().find_map(|it| path.strip_prefix(it).ok());
        below_home.map_or_else(|| self.folder.join(path), |rest| self.home.join(rest))
    }

    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.env.get(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    /// Where a variable has moved `usual`, a path below the home folder, and then where it usually is.
    pub fn places_of(&self, usual: &str) -> Vec<PathBuf> {
        let moved = places::MOVED_BY.iter().filter_map(|(variable, folder)| {
            let rest = Path::new(usual).strip_prefix(folder).ok()?;
            Some(self.variable(variable)?.join(rest))
        });
        moved.chain([self.home.join(usual)]).collect()
    }

    pub fn stand_in_home(&self) -> PathBuf {
        self.scratch.join("home")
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
        let chosen = ["TMPDIR", "XDG_RUNTIME_DIR"].into_iter().filter_map(|it| facts.variable(it));
        let chosen =
            chosen.filter(|dir| !dir.starts_with(&facts.folder) && !facts.home.starts_with(dir));
        for (n, folder) in places::TEMPORARY.iter().map(PathBuf::from).chain(chosen).enumerate() {
            self.give(Rule::Private(facts.scratch.join(format!("tmp{n}"))), [folder]);
        }
        self.give(Rule::Reach, places::SYSTEM);
        self.give(Rule::Reach, facts.programs.iter().chain([&facts.home]));
        self.give(
            Rule::Reach,
            ["CARGO_HOME", "RUSTUP_HOME"].iter().filter_map(|it| facts.variable(it)),
        );
        self.give(Rule::Write, places::CACHES.iter().flat_map(|(it, _)| facts.places_of(it)));
        self.give(Rule::Write, facts.variable("CARGO_TARGET_DIR"));
        self.give(Rule::Guard, places::RUN_BY_BUILDS.iter().flat_map(|it| facts.places_of(it)));
        self.give(Rule::Hidden, places::SECRETS.iter().flat_map(|it| facts.places_of(it)));
        // Such as `unix:///run/docker.sock` or `unix:path=/run/bus,guid=1`.
        let named = places::SECRET_PATHS.iter().filter_map(|name| facts.env.get(*name));
        let named = named.flat_map(|value| value.split([':', '=', ',', ';']));
        let is_one = |path: &&str| {
            path.starts_with('/') && !path.starts_with("/dev/") && !facts.home.starts_with(path)
        };
        self.give(Rule::Hidden, named.filter(is_one));
        if let Some(plain) = &facts.plain_npm_settings {
            self.give(Rule::Replaced(plain.clone()), [facts.home.join(places::NPM_SETTINGS)]);
        }
    }

    fn project(&mut self, who: &Who) {
        let Facts { folder, state, machine, .. } = self.facts;
        self.give(Rule::Hidden, [machine]);
        self.give(Rule::Read, self.facts.sources.iter().chain(&self.facts.sockets));
        let access = match who.access {
            Access::Write => Rule::Write,
            Access::Read if self.facts.can_discard => Rule::Discard,
            Access::Read => Rule::Read,
        };
        self.give(access, [folder]);
        // Hooks and config by name, so that they stay shut where the user opens `.git` up.
        let own = [".git", ".git/hooks", ".git/config", ".autodev"];
        self.give(
            Rule::Guard,
            own.iter().chain(&CLI_FILES).chain(&HOOK_FOLDERS).map(|name| folder.join(name)),
        );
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
            self.give(Rule::Hidden, cli.writable.iter().chain(&cli.readable));
            self.give(
                Rule::Hidden,
                facts.home_entries.iter().filter(|it| is_one_of(it, cli.in_home)),
            );
            self.give(Rule::Guard, cli.guarded.iter().chain(&cli.cache));
        }
    }

    fn own(&mut self, cli: &Needs) {
        let facts = self.facts;
        // Nothing can be made or renamed in a read-only folder, so the home is a stand-in.
        if !cli.in_home.is_empty() {
            let entries = facts.home_entries.iter().filter(|entry| !is_one_of(entry, cli.in_home));
            self.all.splice(..0, entries.map(|entry| (entry.clone(), Rule::Reach)));
            self.give(Rule::StandIn(facts.stand_in_home(), cli.in_home), [&facts.home]);
        }
        self.give(Rule::Reach, &cli.readable);
        self.give(Rule::Write, &cli.writable);
        self.give(Rule::Guard, &cli.guarded);
    }

    fn opened_by_user(&mut self, settings: &SandboxSettings) {
        let facts = self.facts;
        let readable = settings.readable.iter().map(|path| facts.named(path));
        self.give(Rule::Read, readable.filter(|path| !path.starts_with(&facts.folder)));
        for path in settings.writable.iter().map(|path| facts.named(path)) {
            // The pinned copy and the spend are what holds the team, so no setting hands them over.
            let is_own = path.starts_with(&facts.state)
                || path.starts_with(facts.folder.join(".autodev"))
                || (path.starts_with(&facts.machine) && !path.starts_with(&facts.folder));
            self.give(if is_own { Rule::Read } else { Rule::Write }, [path]);
        }
    }
}

/// Whether the name of `entry` begins with one of `starts`.
fn is_one_of(entry: &Path, starts: &[&str]) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    starts.iter().any(|start| name.starts_with(start))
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
        let (cli, others) = crate::provider::needs(provider, &Settings::default(), &home, &env);
        let facts = Facts {
            folder: "/no/home/.autodev/worktrees/task".into(),
            machine: home.join(".autodev"),
            state: home.join(".autodev/state"),
            home,
            env,
            others,
            ..Facts::default()
        };
        policy(settings, &Who { access, browser: false, cli: cli.as_ref() }, &facts)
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
        assert_eq!(*rule_at(&claude, ".codex/auth.json"), Rule::Hidden);
        assert_eq!(*rule_at(&check, ".claude/.credentials.json"), Rule::Hidden);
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
        assert_eq!(*rule_at(&check, ".codex/auth.json"), Rule::Hidden);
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
        assert!(reaches(None, "docs.example") && reaches(None, places::REGISTRIES[0]));
        assert!(reaches(Some("claude"), "api.anthropic.com"));
        assert!(
            !reaches(Some("codex"), "api.anthropic.com") && !reaches(None, "api.anthropic.com")
        );
    }
}
