//! The report as a pull request's title and body, for a reviewer who has never heard of AutoDev.

use super::address::Address;
use super::outgoing::Censor;
use super::work::ClearedWork;
use crate::git::replay::OwnCommit;
use crate::model::issue::Cited;
use crate::model::text::{self, counted};
use crate::model::{Criterion, ProofStep, Status};
use crate::report::{self, Report};

/// With these bounds a body stays within GitHub's 65,536 characters, and leaves people room.
const QUOTATION_BYTES: usize = 5 * 1024;
const LINE_CHARS: usize = 400;
const LISTED: usize = 15;

const ORIGIN: &str = "AI agents wrote this change and its summary. The program that ran them, AutoDev, ran the checks itself.";

const PRIVATE: &str = "The issue is private, so nothing more is said of it here.";

pub(super) struct Body<'a> {
    work: &'a ClearedWork<'a>,
    report: Report,
    censor: Censor,
}

impl<'a> Body<'a> {
    pub fn of(work: &'a ClearedWork) -> Self {
        let (store, user) = (work.store, dirs::home_dir().unwrap_or_default());
        let censor =
            Censor::new(store.root(), &[store.project_root(), store.machine().dir(), &user]);
        Self { work, report: report::build(store), censor }
    }

    pub fn title(&self) -> String {
        let title = self.censor.plain(&self.report.title);
        match self.work.private_issue() {
            Some(number) => format!("Resolve issue {number}"),
            None if title.is_empty() => "Work by a team of agents".into(),
            None => title,
        }
    }

    /// `is_copy` says that the commit which was proved is not the one that is pushed.
    pub fn text(&self, commits: &[OwnCommit], is_copy: bool, caveat: Option<&str>) -> String {
        let Self { work, report, censor } = self;
        let goal: Vec<&str> = work.goal.lines().filter(|line| !is_time_of_message(line)).collect();
        let goal = goal.join("\n").replace("\n\n\n", "\n\n");
        let links =
            Vec::from_iter(work.issues.iter().filter_map(|it| link(it, &work.remotes.address)));
        let section = |title: &str, text: String| match text.is_empty() {
            true => text,
            false => format!("## {title}\n\n{text}"),
        };
        let unverified = if work.verdict.is_verified() { "" } else { unverified(report) };
        let (to_read, marked, other_gaps) = report.gaps_by_section();
        // Whatever an agent wrote after reading a private issue may quote it.
        let mut parts = match work.private_issue() {
            Some(_) => vec![PRIVATE.into(), unverified.into()],
            None => vec![
                unverified.into(),
                section(
                    "Criteria",
                    list(censor, &Vec::from_iter(report.criteria.iter().map(criterion))),
                ),
                section(&to_read, list(censor, &marked)),
                section("Doubts: look at these first", list(censor, &work.verdict.doubts)),
                section("What the proof does not show", list(censor, &other_gaps)),
                section("Goal", censor.quotation(&goal, QUOTATION_BYTES)),
                section("What changed", changes(censor, report, commits)),
            ],
        };
        parts.push(section("Proof", self.proof(is_copy, caveat)));
        parts.extend([links.join("\n"), format!("_{ORIGIN}_")]);
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }

    fn proof(&self, is_copy: bool, caveat: Option<&str>) -> String {
        let Self { work, report, censor } = self;
        let is_private = work.private_issue().is_some();
        let commit = match &report.proved_commit {
            Some(id) if !is_copy => format!(", on commit {}", text::first_chars(id, 10)),
            _ => String::new(),
        };
        let row = |step: &ProofStep| {
            let detail = if is_private { String::new() } else { line(censor, &step.detail) };
            let (row, result) = (step.name.row(), step.result.label());
            let bold = if step.counts_against_the_work() { "**" } else { "" };
            format!("| {}: {} | {bold}{result}{bold} | {detail} |", row.label, row.tree)
        };
        let rows: Vec<String> = report.proof.iter().map(row).collect();
        let table = format!("| Step | Result | Detail |\n|---|---|---|\n{}", rows.join("\n"));
        let mut caveats = Vec::from_iter(caveat.map(str::to_owned));
        if !is_private {
            caveats.extend(report.caveats.iter().cloned());
        }
        let verdict = format!("**{}**{commit}.", work.verdict.badge.label);
        [verdict, table, list(censor, &caveats)].join("\n\n").trim_end().to_owned()
    }
}

fn criterion(it: &Criterion) -> String {
    let command =
        it.command.as_ref().map(|it| text::code(&text::headline(it, 160))).unwrap_or_default();
    let state = text::capitalised(it.state.label());
    format!("{state}: {} {} {command}", text::sentence(&it.text), it.detail)
}

/// The heading under which `send` adds a message to the goal.
fn is_time_of_message(line: &str) -> bool {
    let time = line.strip_prefix("## ").unwrap_or_default();
    chrono::NaiveDateTime::parse_and_remainder(time, "%Y-%m-%d %H:%M:%S").is_ok()
}

fn unverified(report: &Report) -> &'static str {
    match report.status {
        Status::Completed => {
            "**This work is not verified.** The proof below does not stand behind all of it."
        }
        _ => {
            "**This work is not finished, and not verified.** The agents have not had it accepted as done."
        }
    }
}

fn link(issue: &Cited, home: &Address) -> Option<String> {
    let (address, number) = Address::of_issue(&issue.url)?;
    Some(match address.host == home.host {
        true if address.is(home) => format!("Closes #{number}"),
        _ if issue.private => return None,
        true => format!("Closes {}#{number}", address.path),
        false => format!("For {}", issue.url),
    })
}

fn line(censor: &Censor, text: &str) -> String {
    // Cut only afterwards, since half of a path or of a command would not be recognised.
    censor.line(&text::headline(&censor.plain(text), LINE_CHARS))
}

fn list(censor: &Censor, items: &[String]) -> String {
    let shown =
        items.iter().take(LISTED).map(|item| line(censor, item)).filter(|it| !it.is_empty());
    let more = (items.len() > LISTED).then(|| format!("and {} more", items.len() - LISTED));
    shown.chain(more).map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

fn changes(censor: &Censor, report: &Report, commits: &[OwnCommit]) -> String {
    let claim = report.evidence.as_ref().and_then(|evidence| evidence.claim.as_ref());
    // A claim that was refused does not say what the branch holds.
    let claim = if report.status == Status::Completed { claim } else { None };
    let mut parts = Vec::from_iter(claim.map(|it| censor.quotation(&it.summary, QUOTATION_BYTES)));
    if let Some(changes) = &report.changes {
        let (stat, count) = (&changes.stat, counted(commits.len(), "commit"));
        let files = counted(stat.files, "file");
        parts.push(format!("{files}, +{} -{}, in {count}:", stat.insertions, stat.deletions));
        let subject = |commit: &OwnCommit| commit.message.lines().next().unwrap_or("").to_owned();
        parts.push(list(censor, &Vec::from_iter(commits.iter().map(subject))));
        if !changes.changed_tests.is_empty() {
            let tests = text::some_of(changes.changed_tests.iter().map(|test| censor.code(test)));
            parts.push(format!("Changed tests: {tests}."));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}
