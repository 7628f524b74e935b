//! Gathering the results of one command.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cargo::CargoText;
use super::{MOST_TESTS, Outcome, Results, hooks, junit, leaf};
use crate::checks::{Options, Runner};
use crate::ecosystem::all;
use crate::git::globs::Globs;
use crate::git::path::RepoPath;
use crate::model::{Result, TestSummary, Timestamp, text};
use crate::sys::sandbox::Rule;
use crate::sys::scratch::Scratch;
use crate::sys::{copy, disk, files};

const FILE_BYTES: u64 = 128 << 20;

pub struct Collector<'a> {
    known_failures: Vec<String>,
    folder: &'a Path,
    hooks: PathBuf,
    /// Each process of a runner writes a file of its own here.
    inbox: Scratch,
    report_globs: Vec<String>,
    old_reports: BTreeMap<RepoPath, Option<Timestamp>>,
    pub cargo: CargoText,
}

impl<'a> Collector<'a> {
    pub fn new(runner: Runner, folder: &'a Path, line: &str) -> Result<Self> {
        let machine = runner.store.machine();
        let mut report_globs = runner.settings.proof.reports.clone();
        let is_used = |(sign, _): &&(&str, &str)| folder.join(sign).exists() || line.contains(sign);
        report_globs.extend(all(|it| it.reports).filter(is_used).map(|(_, glob)| glob.to_string()));
        Ok(Self {
            known_failures: runner.settings.proof.known_failures.clone(),
            folder,
            hooks: hooks::install(machine)?,
            inbox: Scratch::within(&machine.scratch_dir())?,
            old_reports: reports_in(folder, &report_globs),
            report_globs,
            cargo: CargoText::default(),
        })
    }

    /// What the sandbox must let the command reach.
    pub fn rules(&self) -> [(PathBuf, Rule); 2] {
        [(self.hooks.clone(), Rule::Read), (self.inbox.path().to_owned(), Rule::Write)]
    }

    pub fn attach(&self, command: &mut Command, line: &str, options: Options) -> Result<()> {
        let is_lenient = !self.known_failures.is_empty();
        let modes = [
            ("lenient", is_lenient),
            ("quick", options.is_probe),
            ("first", options.is_probe && !is_lenient),
        ];
        let modes = Vec::from_iter(modes.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name));
        command.env("AUTODEV_RESULTS", self.inbox.path()).env("AUTODEV_RESULTS_ROOT", self.folder);
        command.env("AUTODEV_RESULTS_MODE", modes.join(" "));
        if !options.only.is_empty() {
            let only = serde_json::json!(options.only).to_string();
            fs_err::write(self.inbox.path().join("only.json"), only)?;
            // Cargo's filters cannot name an example in the documentation.
            let paths = options.only.iter().map(|(id, _)| Some(id.split_once("::")?.1));
            let is_plain =
                |path: &&str| path.chars().all(|c| c.is_alphanumeric() || "_:".contains(c));
            if let Some(paths) = Option::<Vec<_>>::from_iter(paths.map(|it| it.filter(is_plain))) {
                fs_err::write(self.inbox.path().join("only.cargo"), paths.join(" "))?;
            }
        }
        hooks::attach(command, &self.hooks, self.inbox.path(), self.folder, line, options.is_probe)
    }

    /// `None` if no runner gave a sign.
    pub fn finish(mut self, exit_code: Option<i32>) -> Option<(Results, TestSummary)> {
        let cargo = std::mem::take(&mut self.cargo).finish(self.folder);
        let (mut found, mut problem) = (cargo.is_some(), None);
        let mut results = cargo.unwrap_or_default();
        let mut reports = Vec::new();
        for entry in self.inbox.path().read_dir().into_iter().flatten().flatten() {
            let file = entry.path();
            if file.extension().is_some_and(|it| it == "jsonl") {
                found = true;
                if let Err(cause) = open(&file).and_then(|it| self.read_lines(it, &mut results)) {
                    problem = Some(format!("What its test runner reported {cause}."));
                }
            } else if file.ends_with(hooks::PYTEST_REPORT) {
                reports.push(("pytest.xml".to_owned(), file));
            }
        }
        for (path, changed_at) in reports_in(self.folder, &self.report_globs) {
            if self.old_reports.get(&path) != Some(&changed_at) {
                reports.push((path.to_string(), path.under(self.folder)));
            }
        }
        // A runner that has a hook may write a report as well.
        let hooked = Vec::from_iter(results.tests.keys().take(20).map(|id| leaf(id).to_owned()));
        for (name, file) in reports {
            found = true;
            match open(&file).and_then(junit::read) {
                Ok(read)
                    if read.tests.keys().any(|id| hooked.iter().any(|it| super::names(it, id))) => {
                }
                Ok(read) => {
                    read.tests.iter().for_each(|(id, it)| results.add_all(id, &it.file, it))
                }
                // A command that was ended leaves half a file.
                Err(_) if exit_code.is_none() => {}
                Err(cause) => {
                    problem = Some(format!(
                        "The report {} {cause}. Have the check write whole JUnit XML there, or change `proof.reports`.",
                        text::code(&name)
                    ));
                }
            }
        }
        if results.tests.len() > MOST_TESTS {
            problem = Some("It has over a million tests, which is more than AutoDev reads.".into());
        }
        let went_on = self.inbox.path().join("went-on").exists();
        if went_on && results.is_cut_short {
            results.add(Outcome::Broken, "a test program that ended early", "");
        }
        let summary = results.summary(&self.known_failures);
        found.then_some((results, TestSummary { went_on, problem, ..summary }))
    }

    fn read_lines(&self, file: impl Read, results: &mut Results) -> Result<(), String> {
        let (root, mut is_whole) = (self.folder.to_string_lossy(), false);
        for line in BufReader::new(file).split(b'\n') {
            let line = line.map_err(|cause| format!("cannot be read: {cause}"))?;
            is_whole = line == b"end";
            // A process that is killed may leave half a line, and then no end.
            if let Ok((outcome, id, file)) =
                serde_json::from_slice::<(Outcome, String, String)>(&line)
            {
                results.add(outcome, &id.replace(&*root, "."), &file);
            }
        }
        results.is_cut_short |= !is_whole;
        Ok(())
    }
}

/// The code under test made the file, so it may be a link to one of the user's, or a pipe.
fn open(file: &Path) -> Result<fs_err::File, String> {
    match file.symlink_metadata() {
        Ok(it) if it.len() > FILE_BYTES => {
            Err("is over 128 MiB, which is more than AutoDev reads".into())
        }
        Ok(it) if it.is_file() => {
            disk::open_for_reading(file).map_err(|cause| format!("cannot be read: {cause}"))
        }
        _ => Err("is no plain file".into()),
    }
}

/// Each with the time of its last change.
fn reports_in(folder: &Path, globs: &[String]) -> BTreeMap<RepoPath, Option<Timestamp>> {
    let mut reports = BTreeMap::new();
    if globs.is_empty() {
        return reports;
    }
    let globs = Globs::new(globs);
    copy::walk(folder, &mut |found, metadata| {
        let Ok(path) = found.strip_prefix(folder).map(RepoPath::of) else { return false };
        let name = path.to_string();
        // A glob may name a folder, in which runners leave logs and pictures too.
        let is_xml = name.ends_with(".xml") || !globs.cover(&format!("{name}.other"));
        if !metadata.is_dir() && globs.cover(&name) && is_xml {
            reports.insert(path, files::changed_at(metadata));
        }
        ![".git", "node_modules", ".venv"].iter().any(|name| found.ends_with(name))
    });
    reports
}
