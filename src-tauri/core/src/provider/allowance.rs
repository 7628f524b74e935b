//! What a participant's access and confinement allow, in terms that name no vendor.

use super::Call;
use crate::model::{Access, Confinement};

/// These can lose the user's work, or publish it.
const DENIED_GIT: [&str; 4] = ["push", "reset", "stash", "clean"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance<'a> {
    pub edits: bool,
    /// Files outside the project too.
    pub anywhere: bool,
    pub shell: Shell<'a>,
    /// The web, and the tools of the user's own MCP servers.
    pub outside_tools: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shell<'a> {
    Only(&'a [String]),
    Any,
}

impl<'a> Allowance<'a> {
    pub fn of(call: &Call<'a>) -> Self {
        use {Access::*, Confinement::*};
        let (access, confinement) = (call.participant.access, call.participant.confinement);
        let shell = match (access, confinement) {
            (Read, Tight | Standard) => Shell::Only(&[]),
            (Write, Tight) => Shell::Only(&call.settings.checks),
            (Write, Standard) | (_, Loose) => Shell::Any,
        };
        let (edits, anywhere) = (access == Write, confinement == Loose);
        Self { edits, anywhere, shell, outside_tools: shell == Shell::Any }
    }

    pub fn runs(&self, command: &str) -> bool {
        match self.shell {
            Shell::Only(commands) => commands.iter().any(|listed| listed == command.trim()),
            Shell::Any => !command.split([';', '&', '|', '\n', '(', ')', '`']).any(is_denied_git),
        }
    }
}

/// The denied commands, for a CLI that matches with `*`.
pub fn denied_patterns() -> impl Iterator<Item = String> {
    let forms =
        |verb| ["git", "git -C *"].map(|git| [format!("{git} {verb}"), format!("{git} {verb} *")]);
    DENIED_GIT.into_iter().flat_map(forms).flatten()
}

/// This stops an agent's habit. It is no guard against one that means to get round it.
fn is_denied_git(command: &str) -> bool {
    let words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let mut words = words.skip_while(|word| word.rsplit('/').next() != Some("git")).skip(1);
    while let Some(word) = words.next() {
        match word {
            "-C" | "-c" | "--git-dir" | "--work-tree" => drop(words.next()),
            option if option.starts_with('-') => {}
            verb => return DENIED_GIT.contains(&verb),
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::super::fixture::Fixture;
    use super::*;

    #[test]
    fn git_that_loses_or_publishes_work_is_denied_however_loose() {
        let mut fixture = Fixture::on("gemini");
        fixture.participant.confinement = Confinement::Loose;
        let allowance = Allowance::of(&fixture.call());
        for denied in [
            "git push",
            "cargo test && git reset --hard",
            "git -C sub --no-pager stash pop",
            "A=1 /usr/bin/git clean -fd",
            "sh -c 'git push origin'",
        ] {
            assert!(!allowance.runs(denied), "{denied}");
        }
        for fine in ["git status", "git log --grep push", "cargo clean", "git diff; make reset"] {
            assert!(allowance.runs(fine), "{fine}");
        }
    }

    #[test]
    fn a_tight_shell_runs_only_the_checks() {
        let mut fixture = Fixture::on("gemini");
        fixture.participant.confinement = Confinement::Tight;
        fixture.settings.checks = vec!["make test".into()];
        let allowance = Allowance::of(&fixture.call());
        assert!(allowance.runs("make test") && !allowance.runs("make test; make install"));
    }
}
