//! The report as a pull request's title and body, for a reviewer who has never heard of AutoDev.

use crate::api::report::Report;
use crate::config;
use crate::forge::outgoing::Censor;
use crate::forge::remote::Address;
use crate::model::issue::{self, Cited};
use crate::model::text::{self, counted};
use crate::model::{ProofStep, Status, StepName, StepResult};
use crate::store::Store;

/// With these bounds a body stays within GitHub's 65,536 characters, and leaves people room.
const QUOTATION_BYTES: usize = 5 * 1024;
const LINE_CHARS: usize = 400;
const LISTED: usize = 15;

const ORIGIN: &str = "AI agents wrote this change and its summary. The program that ran them, AutoDev, ran the checks itself.";

/// `home` is the repository that it is opened in.
pub(super) fn write(
    store: &Store,
    report: &Report,
    verified: bool,
    home: &Address,
) -> (String, String) {
    let user = dirs::home_dir().unwrap_or_default();
    let censor = &Censor::new(store.root(), &[store.project_root(), store.machine().dir(), &user]);
    // The report's copy of a long goal may lack an issue.
    let (issues, goal) = issue::read_back(&config::setup(store).goal);
    let goal: Vec<&str> = goal.lines().filter(|line| !is_time_of_message(line)).collect();
    let links: Vec<String> = issues.iter().filter_map(|issue| link(issue, home)).collect();
    let section =
        |title: &str, text: String| (!text.is_empty()).then(|| format!("## {title}\n\n{text}"));
    let parts = [
        section("Doubts: look at these first", list(censor, &report.doubts)),
        (!verified).then(|| unverified(report).to_owned()),
        section(
            "Goal",
            censor.quotation(&goal.join("\n").replace("\n\n\n", "\n\n"), QUOTATION_BYTES),
        ),
        section("What changed", changes(censor, report)),
        section("Proof", proof(censor, report)),
        Some(links.join("\n")),
        Some(format!("_{ORIGIN}_")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    let title = Some(censor.plain(&report.title)).filter(|title| !title.is_empty());
    (title.unwrap_or_else(|| "Work by a team of agents".into()), parts.join("\n\n"))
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

fn changes(censor: &Censor, report: &Report) -> String {
    let claim = report.evidence.as_ref().and_then(|evidence| evidence.claim.as_ref());
    // A claim that was refused does not say what the branch holds.
    let claim = claim.filter(|_| report.status == Status::Completed);
    let mut parts = Vec::from_iter(claim.map(|it| censor.quotation(&it.summary, QUOTATION_BYTES)));
    if let Some(changes) = &report.changes {
        let (stat, commits) = (&changes.stat, counted(changes.commit_count, "commit"));
        let files = counted(stat.files, "file");
        parts.push(format!("{files}, +{} -{}, in {commits}:", stat.insertions, stat.deletions));
        parts.push(list(
            censor,
            &Vec::from_iter(changes.commits.iter().map(|it| it.subject.clone())),
        ));
        if !changes.changed_tests.is_empty() {
            let tests = text::some_of(changes.changed_tests.iter().map(|test| censor.code(test)));
            parts.push(format!("Changed tests: {tests}."));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn proof(censor: &Censor, report: &Report) -> String {
    let commit = report
        .proved_commit
        .as_ref()
        .map(|id| format!(", on commit {}", text::first_chars(id, 10)));
    let row = |step: &ProofStep| {
        format!("| {} | {} | {} |", meaning(step.name), result(step), line(censor, &step.detail))
    };
    let rows: Vec<String> = report.proof.iter().map(row).collect();
    let table = format!("| Step | Result | Detail |\n|---|---|---|\n{}", rows.join("\n"));
    let verdict = format!("**{}**{}.", report.badge.label, commit.unwrap_or_default());
    [verdict, table, list(censor, &report.caveats)].join("\n\n").trim_end().to_owned()
}

fn meaning(step: StepName) -> &'static str {
    match step {
        StepName::Baseline => "Baseline: the checks, before the change",
        StepName::Checks => "Checks: the project's own, after it",
        StepName::CleanCheckout => "Clean checkout: the checks, on the commit alone",
        StepName::OriginalTests => "Original tests: the new code, with the tests as they were",
        StepName::NewTests => "New tests: they should fail on the old code",
        StepName::Audit => "Audit: a second agent's review",
    }
}

fn result(step: &ProofStep) -> String {
    // Neither a red baseline nor a new test that passed before is held against the work.
    let counts = !matches!(step.name, StepName::Baseline | StepName::NewTests);
    match step.result {
        StepResult::Failed if counts => format!("**{}**", step.result.label()),
        result => result.label().to_owned(),
    }
}
