//! Starting a program behind walls: bubblewrap on Linux, and Seatbelt on macOS.

mod bubblewrap;
mod rules;
mod seatbelt;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

pub use rules::Rule;

use crate::model::{Error, Result};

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
}

impl Walls {
    /// `command`, as `sandbox` runs it behind these walls.
    pub fn around(&self, sandbox: &Path, command: &Command) -> Result<Command> {
        let mut rules = self.rules.clone();
        rules.splice(..0, needed_by(command).map(|path| (path, Rule::Reach)));
        let view = rules::resolve(&rules)?;
        let mut confined = Command::new(sandbox);
        if cfg!(target_os = "macos") {
            confined.args(seatbelt::arguments(&view, self.offline));
        } else {
            confined.args(bubblewrap::arguments(&view, self.offline, command.get_current_dir()));
        }
        confined.args(&self.launcher).arg(command.get_program()).args(command.get_args());
        for name in &self.unset {
            confined.env_remove(name);
        }
        confined.envs(self.env.iter().cloned());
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

/// The program, the packages beside it, its `PATH` and the files that it is pointed to.
/// Any of them may lie in a temporary folder.
fn needed_by(command: &Command) -> impl Iterator<Item = PathBuf> {
    let own = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, path)| path);
    let path = own.map(OsStr::to_owned).or_else(|| std::env::var_os("PATH")).unwrap_or_default();
    let program = PathBuf::from(command.get_program());
    let real = program.canonicalize().unwrap_or_default();
    let packages = real.ancestors().filter(|dir| dir.ends_with("node_modules")).last();
    let own = packages.map(Path::to_owned).into_iter().chain([program]);
    let named = command.get_envs().filter_map(|(_, value)| value.map(PathBuf::from));
    let own = own.chain(named.filter(|path| path.is_file()));
    let all: Vec<_> = own.chain(std::env::split_paths(&path)).collect();
    all.into_iter().filter(|path| path.is_absolute())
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
    let bridges = usize::from(argv.windows(2).any(|words| words == ["internal", "bridge"]));
    match () {
        () if is_ours(BUBBLEWRAP) => 2 + bridges,
        () if is_ours(SEATBELT) => bridges,
        () => 0,
    }
}

/// What the sandbox itself said, if it never started the program whose `stderr` this is.
pub fn complaint(stderr: &str) -> Option<&str> {
    ["bwrap: ", "sandbox-exec: "].iter().find_map(|name| stderr.strip_prefix(name)).map(str::trim)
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
