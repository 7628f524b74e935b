//! What AutoDev knows of each family of tools. A new one is a file here, and its name in [`ALL`].

mod dependencies;
mod go;
mod jvm;
pub mod node;
mod others;
mod python;
mod rust;
pub mod syntax;

use std::path::Path;

use syntax::Grammar;

pub struct Ecosystem {
    /// Globs of the files that set up its test runners and linters.
    pub runner_files: &'static [&'static str],
    /// Manifests that have a runner's settings among others.
    pub manifests: &'static [&'static str],
    /// Folders of a project that hold installed packages.
    pub packages: &'static [Marked],
    /// What its tools leave in a project, and no checkout needs.
    pub litter: &'static [Marked],
    /// Patterns of the names of files that a tool writes.
    pub generated: &'static [&'static str],
    /// Globs of the JUnit XML that its runners write, each behind a file or a word that shows they are used.
    pub reports: &'static [(&'static str, &'static str)],
    /// Patterns of the names of files that say what it depends on, each with its reader.
    pub dependencies: &'static [dependencies::Reader],
    pub grammars: &'static [Grammar],
    /// The checks that a project's files suggest.
    pub checks: fn(&Folder) -> Vec<String>,
    /// The commands that install what its lock files name.
    pub setup: fn(&Folder) -> Vec<String>,

    // From here on, paths are below the home folder.
    /// What it downloads. The team and the proof each keep a layer over the user's.
    pub caches: &'static [&'static str],
    /// What is installed. It is shown, and what a job writes there is thrown away.
    pub toolchains: &'static [&'static str],
    /// Its settings, which name mirrors and often hold logins. A folder stands for its files.
    pub settings: &'static [(&'static str, Format)],
    /// Files that pick a version, in any folder above the project.
    pub version_files: &'static [&'static str],
    pub secrets: &'static [&'static str],
    /// A variable that moves one of the paths above, or a folder of them.
    pub moved_by: &'static [(&'static str, &'static str)],
    /// Patterns of the variables that hold a mirror's address, or paths that it reads.
    pub variables: &'static [&'static str],
    pub registries: &'static [&'static str],
    /// What it is told, unless the user has said otherwise.
    pub env: &'static [(&'static str, &'static str)],
    /// In a repository's folders above the project: a name that shows it is used, and its cache.
    pub above: &'static [(&'static str, &'static str)],
    /// Patterns of the names of a project's files that say what to download.
    pub lists: &'static [(&'static str, DependencyList)],
}

/// A pattern of a name, and files of which such a folder must hold one, if any are given.
pub type Marked = (&'static str, &'static [&'static str]);

/// Of a file of settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// A key and its value on each line.
    Ini,
    /// The same, but it names no mirror, and its folders are other projects.
    Git,
    /// The same, but people keep any secret in it, so only keys that begin as given are kept.
    Properties(&'static [&'static str]),
    Yaml,
    /// TOML or a script, in which a value is quoted.
    Code,
    /// Only these elements of its root are kept.
    Xml(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DependencyList {
    /// It holds nothing else.
    Plain,
    /// A manifest, which also says what to run.
    Json,
    Toml,
}

impl DependencyList {
    pub fn named(name: &str) -> Option<Self> {
        all(|it| it.lists).find(|(pattern, _)| fits(pattern, name)).map(|(_, kind)| *kind)
    }
}

const NOTHING: Ecosystem = Ecosystem {
    runner_files: &[],
    manifests: &[],
    packages: &[],
    litter: &[],
    generated: &[],
    reports: &[],
    dependencies: &[],
    grammars: &[],
    checks: |_| Vec::new(),
    setup: |_| Vec::new(),
    caches: &[],
    toolchains: &[],
    settings: &[],
    version_files: &[],
    secrets: &[],
    moved_by: &[],
    variables: &[],
    registries: &[],
    env: &[],
    above: &[],
    lists: &[],
};

#[rustfmt::skip]
pub static ALL: [Ecosystem; 8] = [
    others::COMMON, rust::RUST, python::PYTHON, jvm::JVM, node::NODE, go::GO, others::DOTNET, others::OTHERS,
];

/// A `*` in `pattern` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(name) = name.strip_prefix(start) else { return false };
    (0..=name.len()).filter_map(|at| name.get(at..)).any(|end| fits(rest, end))
}

/// One field of every ecosystem.
pub fn all<T: 'static>(field: fn(&Ecosystem) -> &'static [T]) -> impl Iterator<Item = &'static T> {
    ALL.iter().flat_map(field)
}

/// Whether a file is for people to read.
pub fn is_prose(path: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: [&str; 14] = [
        "README", "LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS", "CONTRIBUT", "MAINTAINERS", "THANKS", "CHANGELOG",
        "CHANGES", "HISTORY", "NEWS", "TODO",
    ];
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((_, extension)) => {
            ["md", "mdx", "markdown", "rst", "txt", "adoc", "org"]
                .contains(&&*extension.to_lowercase())
                && name != "CMakeLists.txt"
        }
        None => NAMES.iter().any(|it| name.starts_with(it)),
    }
}

/// A project's files, for guessing from them. Nothing is run.
pub struct Folder<'a> {
    pub root: &'a Path,
    /// Gives no text for a file that is missing or cannot be read.
    pub read: fn(&Path) -> String,
}

impl Folder<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    pub fn text(&self, name: &str) -> String {
        (self.read)(&self.root.join(name))
    }

    /// The commands that go with those of these files that exist.
    fn each(&self, choices: &[(&str, &str)]) -> Vec<String> {
        let present = choices.iter().filter(|(marker, _)| self.has(marker));
        present.map(|(_, command)| command.to_string()).collect()
    }

    fn first(&self, choices: &[(&str, &str)]) -> Option<String> {
        self.each(choices).into_iter().next()
    }
}
