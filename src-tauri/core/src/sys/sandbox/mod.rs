//! Starting a program behind walls: bubblewrap on Linux, and Seatbelt on macOS.

mod bubblewrap;
mod installations;
pub mod layers;
mod rules;
mod seatbelt;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

pub use installations::Surroundings;
pub use rules::{Rule, View, real};

use crate::model::{Error, Result};

/// Holds the `PATH` that a confined program was started with.
pub const GIVEN_PATH: &str = "AUTODEV_SANDBOX_PATH";

const BUBBLEWRAP: &str = "bwrap";
const SEATBELT: &str = "/usr/bin/sandbox-exec";

/// All that a confined program is held to.
#[derive(Clone, Debug, Default)]
pub struct Walls {
    /// Whatever no rule covers is read-only. The rule for the longest path wins, then the later.
    pub rules: Vec<(PathBuf, Rule)>,
    /// No network but loopback.
    pub offline: bool,
    pub unset: Vec<String>,
    pub env: Vec<(String, OsString)>,
    /// What starts the program, inside.
    pub launcher: Vec<OsString>,
    /// Programs that it may start, beside those on its `PATH`.
    pub programs: Vec<PathBuf>,
    pub surroundings: Surroundings,
}

impl Walls {
    /// What `command` sees. Its own program, its `PATH` and the files that its variables point to
    /// may lie in any folder.
    pub fn view(&self, command: &Command) -> View {
        let folders = Vec::from_iter(std::env::split_paths(&path_of(command)));
        let programs = [&self.programs[..], &[command.get_program().into()]].concat();
        let found = self.surroundings.needed_by(&folders, &programs);
        let named = command.get_envs().filter_map(|(_, value)| value.map(PathBuf::from));
        let named = named.filter(|path| path.is_absolute() && path.is_file());
        let shown = found.shown.into_iter().chain(named).map(|path| (path, Rule::Reach));
        let secrets = found.secrets.into_iter().map(|path| (path, Rule::Secret));
        let rules = Vec::from_iter(shown.chain(secrets).chain(self.rules.iter().cloned()));
        rules::resolve(&rules, !cfg!(target_os = "macos"))
    }

    /// `command`, as `sandbox` runs it behind these walls.
    pub fn around(&self, sandbox: &Path, command: &Command) -> Result<Command> {
        let view = self.view(command);
        view.prepare()?;
        let mut confined = Command::new(sandbox);
        if cfg!(target_os = "macos") {
            confined.args(seatbelt::arguments(&view, self.offline));
            if let Some(home) = seatbelt::link_up(&view, &self.surroundings.home)? {
                confined.env("HOME", home);
            }
        } else {
            let first = layers::arguments(&view, &super::process::autodev()?);
            if !first.is_empty() {
                confined.args(first).arg(sandbox);
            }
            confined.args(bubblewrap::arguments(&view, self.offline, command.get_current_dir()));
        }
        confined.args(&self.launcher).arg(command.get_program()).args(command.get_args());
        for name in &self.unset {
            confined.env_remove(name);
        }
        confined.envs(self.env.iter().cloned()).env(GIVEN_PATH, path_of(command));
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => confined.env(name, value),
                None => confined.env_remove(name),
            };
        }
        command.get_current_dir().map(|folder| confined.current_dir(folder));
        Ok(confined)
    }
}

fn path_of(command: &Command) -> OsString {
    let own = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, path)| path);
    own.map(OsStr::to_owned).or_else(|| std::env::var_os("PATH")).unwrap_or_default()
}

/// A path as people write it, in which the home folder may be `~` or a variable.
pub fn expanded(path: &str, home: &Path) -> PathBuf {
    let path = Path::new(path.trim());
    let spellings = ["~", "$HOME", "${HOME}", "${user.home}"];
    match spellings.iter().find_map(|it| path.strip_prefix(it).ok()) {
        Some(rest) => home.join(rest).components().collect(),
        None => path.to_owned(),
    }
}

/// The system's sandbox program. One below `distrusted` could be the work of those whom it confines.
pub fn locate(distrusted: Option<&Path>) -> Result<PathBuf> {
    if cfg!(target_os = "macos") {
        return Ok(SEATBELT.into());
    }
    if !cfg!(target_os = "linux") {
        return Err(Error::refused("This system has no sandbox.", "Run AutoDev in WSL 2."));
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .filter(|dir| dir.is_absolute() && distrusted.is_none_or(|root| !dir.starts_with(root)))
        .find_map(|dir| which::which(dir.join(BUBBLEWRAP)).ok())
        .ok_or_else(|| {
            let hint = "Install it, for example with `sudo apt install bubblewrap`.";
            Error::not_found("Bubblewrap is not installed.", hint)
        })
}

/// How many processes of `argv` only hold the walls, each the parent of the next and the last of the
/// program. A signal to one of them would take all within down at once.
#[cfg(unix)]
pub fn holders(argv: &[OsString]) -> usize {
    let is_ours = |name| argv.first().is_some_and(|program| Path::new(program).ends_with(name));
    let has = |role| usize::from(argv.windows(2).any(|words| words == ["internal", role]));
    match () {
        () if is_ours(BUBBLEWRAP) => 2 + has("layers") + has("bridge"),
        () if is_ours(SEATBELT) => has("bridge"),
        () => 0,
    }
}

/// What the sandbox itself said, if it never started the program whose `stderr` this is.
pub fn complaint(stderr: &str) -> Option<&str> {
    let names = ["bwrap: ", "sandbox-exec: ", "autodev layers: "];
    names.iter().find_map(|name| stderr.strip_prefix(name)).map(str::trim)
}

/// Keeps what this thread starts from the sockets that have no file, such as the display's.
/// With an open network no mount hides those. Linux before 6.12 cannot, and does nothing.
#[cfg(unix)]
pub fn shut_out_abstract_sockets() {
    #[cfg(target_os = "linux")]
    {
        use landlock::{Ruleset, RulesetAttr, Scope};
        let scoped = Ruleset::default().scope(Scope::AbstractUnixSocket);
        let _ = scoped.and_then(Ruleset::create).and_then(|rules| rules.restrict_self());
    }
}
