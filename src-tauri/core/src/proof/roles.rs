//! Which files are tests and fixtures, and which tell the runner what to do.

use std::collections::BTreeSet;

use serde_json::Value;

use super::splice;
use crate::checkpoint::diff::is_test;
use crate::checks::words;
use crate::ecosystem::all;
use crate::git::globs::Globs;
use crate::git::path::{self, RepoPath};
use crate::git::repository::Repository;
pub use crate::model::text::has_word;
use crate::model::{Result, Settings};
use crate::sys::disk;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Code,
    /// A test, a fixture or a snapshot.
    Test,
    /// It sets up the runner, or a linter.
    Runner,
    /// A manifest that has the runner's settings among others, such as `package.json`.
    Mixed,
}

/// In a script's name, these say that it tests, and is not itself what is tested.
const TESTING: [&str; 9] =
    ["test", "check", "verif", "spec", "lint", "valid", "suite", "assert", "smoke"];

pub struct Roles {
    /// The scripts that the checks run, by path.
    scripts: BTreeSet<String>,
    /// Every word of the checks, and of the scripts and make targets that they name.
    pub words: BTreeSet<String>,
    /// `proof.tests`.
    listed_tests: Globs,
    runners: Globs,
}

impl Roles {
    pub fn new(repository: &Repository, settings: &Settings, base: Option<&str>) -> Result<Self> {
        let mut roles = Self {
            scripts: BTreeSet::new(),
            words: BTreeSet::new(),
            listed_tests: Globs::new(&settings.proof.tests),
            runners: Globs::new(&Vec::from_iter(all(|it| it.runner_files))),
        };
        // As the run found it, or a cheat could take a script out of the chain and then edit it.
        let original = |name: &str| -> Result<String> {
            let show = |base| {
                repository.git("cat-file").args(["blob", &format!("{base}:./{name}")]).text().ok()
            };
            let on_disk = || disk::read_text(&repository.root.join(name)).ok().flatten();
            Ok(on_disk().map(|now| base.and_then(show).unwrap_or(now)).unwrap_or_default())
        };
        let package: Value = serde_json::from_str(&original("package.json")?).unwrap_or_default();
        let makefiles = all(|it| it.manifests)
            .filter(|name| !name.contains('.'))
            .map(|name| original(name))
            .collect::<Result<Vec<_>>>()?
            .join("\n");
        let mut unread: Vec<(String, bool)> =
            settings.checks.iter().map(|check| (check.clone(), true)).collect();
        while let Some((text, direct)) = unread.pop() {
            let commands = words::commands(&text);
            for command in &commands {
                if let Some(script) = words::script_of(command).filter(|it| !it.starts_with('/')) {
                    let name = script.rsplit('/').next().unwrap_or(script).to_lowercase();
                    let is_shell = name.ends_with(".sh") || !name.contains('.');
                    let alone = direct
                        && commands.len() == 1
                        && command.last().is_some_and(|it| it.ends_with(script));
                    let tests =
                        TESTING.iter().any(|it| name.contains(it)) || name.starts_with("ci.");
                    let is_runner = tests || alone && is_shell;
                    if is_runner && roles.scripts.insert(script.to_owned()) && is_shell {
                        unread.push((original(script)?, false));
                    }
                }
                for word in command.iter().filter(|word| roles.words.insert((*word).clone())) {
                    let hooked = ["", "pre", "post"]
                        .map(|hook| package["scripts"][hook.to_owned() + word].as_str());
                    unread.extend(
                        hooked.into_iter().flatten().map(|script| (script.to_owned(), true)),
                    );
                    unread.extend(splice::recipe(&makefiles, word).map(|recipe| (recipe, false)));
                }
            }
        }
        Ok(roles)
    }

    /// `texts` are the file's old and new text.
    pub fn of(&self, path: &RepoPath, texts: [&str; 2]) -> Role {
        let (whole, name) = (path.to_string(), String::from_utf8_lossy(path.name()));
        let sets_up_tests =
            name.starts_with("vite.config.") && texts.iter().any(|text| text.contains("test:"));
        let test = is_test(&whole, &self.listed_tests);
        match () {
            () if self.runners.cover(&whole) || sets_up_tests => Role::Runner,
            () if test && name == "__init__.py" => Role::Runner,
            () if test => Role::Test,
            () if all(|it| it.manifests).any(|it| *it == name) => Role::Mixed,
            () if self.listed_tests.verdict(&whole) == Some(false) => Role::Code,
            () if self.scripts.contains(&whole) => Role::Runner,
            () => Role::Code,
        }
    }

    /// Whether the checks had anything to run at `base`.
    pub fn had_tests(&self, repository: &Repository, base: Option<&str>) -> Result<bool> {
        let Some(base) = base else { return Ok(false) };
        let listing = repository.git("ls-tree").args(["-r", "-z", "--name-only", base]).run()?;
        let mut paths = path::fields(&listing).map(RepoPath::from);
        if paths.any(|path| {
            self.of(&path, ["", ""]) == Role::Test || self.scripts.contains(&path.to_string())
        }) {
            return Ok(true);
        }
        let inside = r#"#\[(tokio::)?test|^(test|check) *:|"test" *: *"([^e]|e[^c])"#;
        let files = ["*.rs", "*package.json", "*akefile", "*ustfile"];
        Ok(repository.git("grep").args(["-q", "-E", inside, base, "--"]).args(files).answer()?.0)
    }
}
