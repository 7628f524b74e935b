//! The secrets that commits would bring to a branch that lacks them.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::checkpoint::diff::is_test;
use crate::checkpoint::trees::Trees;
use crate::ecosystem::is_prose;
use crate::git::globs::Globs;
use crate::git::repository::Repository;
use crate::git::well_known;
use crate::model::{Error, Result, Settings, text};
use crate::store::fingerprint;

pub struct Finding {
    /// By which the user allows it. It does not give the value away.
    id: String,
    rule: &'static str,
    /// `None` for a file that is not committed.
    pub commit: Option<String>,
    /// Empty for a commit's message.
    path: String,
    line: usize,
    /// Of a secret of several lines, the longest.
    value: String,
}

impl Finding {
    pub fn is_in(&self, repository: &Repository, commit: &str) -> Result<bool> {
        let grep = repository.git_at_top("grep").args(["-q", "-a", "-F", "-f", "-", commit, "--"]);
        Ok(grep.input(self.value.as_str()).answer()?.0)
    }
}

pub fn describe(findings: &[Finding]) -> String {
    text::some_of(findings.iter().map(|Finding { id, rule, commit, path, line, .. }| {
        let commit = text::first_chars(commit.as_deref().unwrap_or_default(), 8);
        match &**path {
            "" => format!("{rule} in the message of {commit} (finding {id})"),
            _ => format!("{rule} at {} (finding {id})", text::code(&format!("{path}:{line}"))),
        }
    }))
}

pub const HOW_TO_ALLOW: &str =
    "If it is no secret, the user can add its path or its finding to `proof.allowSecrets`.";

/// In `text`, which begins at `line` of a file of the project.
pub fn in_text(text: &str, path: &str, line: usize, settings: &Settings) -> Vec<Finding> {
    let is_sample = is_prose(path)
        || well_known::is_generated(&path.as_bytes().into())
        || is_test(path, &Globs::new(&[""; 0]));
    let allowed = &settings.proof.allow_secrets;
    let describe = |found: super::Match| {
        let value = text[found.bytes.clone()].lines().max_by_key(|it| it.len())?.trim().to_owned();
        let id = fingerprint(value.as_bytes())[..8].to_owned();
        let line = line + text[..found.bytes.start].matches('\n').count();
        let is_allowed =
            allowed.contains(&id) || !path.is_empty() && Globs::new(allowed).cover(path);
        (!is_allowed).then(|| Finding {
            id,
            rule: found.rule,
            commit: None,
            path: path.to_owned(),
            line,
            value,
        })
    };
    super::find(text, path, is_sample).into_iter().filter_map(describe).take(100).collect()
}

/// In each commit of `tip` that none of `known` has, the oldest first. Each value is named once,
/// and none that the first of `known` holds already.
pub fn in_commits(
    repository: &Repository,
    tip: &str,
    known: &[&str],
    settings: &Settings,
) -> Result<Vec<Finding>> {
    let how = [
        "--reverse",
        "--topo-order",
        "-p",
        "--cc",
        "-U0",
        "--no-renames",
        "--no-ext-diff",
        "--no-textconv",
    ];
    let log = Trees::of(repository).git("log").args(how).args([
        "--format=%x01%H%n%B",
        "--ignore-missing",
        tip,
    ]);
    let prefix = String::from_utf8_lossy(&repository.prefix);
    let (mut findings, mut seen) = (Vec::new(), BTreeSet::new());
    let (mut commit, mut path, mut added) = (String::new(), String::new(), String::new());
    // A line of a merge has a column for each parent. Outside a hunk there are none.
    let (mut first_line, mut columns, mut is_rest_of_line) = (1, 0, false);
    let mut scan = |added: &mut String, commit: &str, path: &str, line| {
        let new = in_text(added, path, line, settings)
            .into_iter()
            .filter(|it| seen.insert(it.id.clone()));
        findings.extend(new.map(|it| Finding { commit: Some(commit.to_owned()), ..it }));
        added.clear();
    };
    let _ = log.args(known.iter().map(|it| format!("^{it}"))).arg("--").stream(&mut |bytes| {
        let line = String::from_utf8_lossy(bytes);
        let goes_on = std::mem::replace(&mut is_rest_of_line, !line.ends_with('\n'));
        if !goes_on && ["\u{1}", "diff --", "@@"].iter().any(|it| line.starts_with(it))
            || added.len() > 4 << 20
        {
            scan(&mut added, &commit, &path, first_line);
        }
        if goes_on {
            added += &line;
        } else if let Some(id) = line.strip_prefix('\u{1}') {
            (commit, path, columns) = (id.trim().to_owned(), String::new(), 0);
        } else if line.starts_with("diff --") {
            columns = 0;
        } else if line.starts_with("@@") {
            columns = line.chars().take_while(|c| *c == '@').count() - 1;
            let start = line
                .split_once(" +")
                .and_then(|(_, rest)| rest.split([',', ' ']).next()?.parse().ok());
            first_line = start.unwrap_or(1);
        } else if columns == 0
            && let Some(name) = line.strip_prefix("+++ ")
        {
            let name = name.trim_end().trim_matches('"').trim_start_matches("b/");
            path = name.strip_prefix(&*prefix).unwrap_or(name).to_owned();
            added.clear();
        } else if let Some((marks, text)) = line.split_at_checked(columns)
            && marks.chars().all(|mark| mark == '+')
        {
            added += text;
        }
        ControlFlow::Continue(())
    })?;
    scan(&mut added, &commit, &path, first_line);
    let mut new = Vec::new();
    for finding in findings {
        if !known.first().map_or(Ok(false), |base| finding.is_in(repository, base))? {
            new.push(finding);
        }
    }
    Ok(new)
}

/// Stands before landing or pushing work that no proof has read.
pub fn require_none(
    repository: &Repository,
    tip: &str,
    known: &[&str],
    settings: &Settings,
) -> Result<()> {
    let findings = in_commits(repository, tip, known, settings)?;
    if findings.is_empty() {
        return Ok(());
    }
    Err(Error::refused(
        format!("The work's commits hold what looks like a secret: {}.", describe(&findings)),
        "Have the team take it out and claim again, which also takes it out of the branch's history. \
         If it is no secret, add its path or its finding to `proof.allowSecrets`.",
    ))
}
