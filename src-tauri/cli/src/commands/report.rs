//! `autodev report`: the morning report, as text, Markdown or JSON.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::changes::{LeftOut, RunChanges};
use autodev_core::api::report::{self, Report};
use autodev_core::model::text::{self, counted, dollars, duration};
use autodev_core::model::{DiffStat, Evidence, Spend, Status};
use console::style;

use crate::{Context, output, wording};

/// The most entries of one list; the JSON has them all.
const LISTED: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Print Markdown, for a pull request or a note
    #[arg(long)]
    markdown: bool,
}

pub fn run(context: &Context, Args { markdown }: Args) -> Result<ExitCode> {
    context.show(&report::report(&context.project()?, ())?, |report| print(report, markdown));
    Ok(ExitCode::SUCCESS)
}

pub fn print(report: &Report, markdown: bool) {
    let page = Page { markdown };
    output::line(style(page.message(&report.headline)).bold());
    page.section("Evidence", page.evidence(report));
    page.section("Needs you", page.needs(report));
    page.section("What was done", page.work(report));
    page.section(
        "Changes",
        report.changes.as_ref().map(|changes| page.changes(changes)).unwrap_or_default(),
    );
    page.section("Time and money", page.costs(report));
}

struct Page {
    markdown: bool,
}

impl Page {
    fn section(&self, title: &str, lines: Vec<String>) {
        if lines.is_empty() {
            return;
        }
        let (heading, bullet) = if self.markdown {
            (format!("## {title}\n"), "- ")
        } else {
            (style(title).bold().to_string(), "  ")
        };
        output::line(format_args!("\n{heading}"));
        lines.iter().for_each(|line| output::line(format_args!("{bullet}{line}")));
    }

    /// Text from a user or an agent, on one line and with no markup of its own.
    fn text(&self, text: &str) -> String {
        let escape = |c: char| {
            (self.markdown && r"\`*_[]<>&!|~#".contains(c)).then_some('\\').into_iter().chain([c])
        };
        wording::inline(text).chars().flat_map(escape).collect()
    }

    /// One of AutoDev's sentences, which marks commands as code and may quote an agent.
    fn message(&self, message: &str) -> String {
        if !self.markdown {
            return wording::inline(message);
        }
        let parts = message.split('`').enumerate();
        parts
            .map(
                |(n, part)| {
                    if n % 2 == 1 && !part.is_empty() { self.code(part) } else { self.text(part) }
                },
            )
            .collect()
    }

    fn code(&self, code: &str) -> String {
        if self.markdown { text::code(&wording::inline(code)) } else { wording::inline(code) }
    }

    fn evidence(&self, report: &Report) -> Vec<String> {
        let mut lines = Vec::new();
        if report.status == Status::Completed
            && !report.evidence.as_ref().is_some_and(Evidence::has_proof)
        {
            lines.push(
                "Unverified: no check ran and nobody audited, so this is only the team's word."
                    .to_owned(),
            );
        }
        let Some(evidence) = &report.evidence else {
            lines.extend(
                report.started_at.map(|_| "Nothing has been checked or audited yet.".to_owned()),
            );
            return lines;
        };
        if let Some(claim) = &evidence.claim {
            lines.push(self.message(&format!(
                "{} claimed to be done: {}",
                claim.from,
                text::sentence(&claim.summary)
            )));
        }
        for check in &evidence.checks {
            let exit = check
                .exit_code
                .map_or("did not run to its end".to_owned(), |code| format!("exit code {code}"));
            let on = check
                .checkpoint
                .as_ref()
                .map(|id| format!(", on checkpoint {}", self.code(id)))
                .unwrap_or_default();
            lines.push(format!(
                "{} {}: {exit}, {}{on}",
                wording::mark(check.passed()),
                self.code(&check.command),
                duration(check.seconds)
            ));
        }
        for verdict in &evidence.verdicts {
            let verb = if verdict.accept { "accepted" } else { "rejected" };
            let said = format!(
                "{} on {} {verb}: {}",
                verdict.auditor,
                verdict.provider,
                text::sentence(&verdict.reason)
            );
            lines.push(format!("{} {}", wording::mark(verdict.accept), self.message(&said)));
        }
        if evidence.checks.is_empty() && evidence.claim.is_none() {
            lines.push("The project has no checks.".to_owned());
        }
        lines.extend(
            report
                .caveats
                .iter()
                .map(|caveat| format!("{} {}", style("Note:").yellow(), self.message(caveat))),
        );
        lines
    }

    fn needs(&self, report: &Report) -> Vec<String> {
        let gate = report.gate.iter().map(|gate| {
            let command = gate
                .command
                .as_ref()
                .map(|command| format!(" It would run: {}", self.code(command)));
            self.text(&format!("Gate from {}: {}", gate.from, text::sentence(&gate.summary)))
                + &command.unwrap_or_default()
        });
        let proposal = report.proposal.iter().map(|proposal| {
            self.text(&format!(
                "Change of team from {}: {}",
                proposal.from,
                text::sentence(&proposal.reason)
            ))
        });
        let held = report.held_edits.iter().map(|file| {
            format!("An edit of {} awaits {}.", self.code(file), self.code("autodev accept"))
        });
        let notices = report.notices.iter().map(|notice| {
            // A block of code or a diff cannot be read as one line.
            let prose = notice.text.split("\n\n```").next().unwrap_or_default();
            self.text(&format!(
                "Notice {} from {}: {}",
                notice.id,
                notice.from,
                text::sentence(prose)
            ))
        });
        gate.chain(proposal).chain(held).chain(notices).collect()
    }

    fn work(&self, report: &Report) -> Vec<String> {
        let lines = report.work.iter().map(|span| {
            let label = if span.label.is_empty() { "(no post)" } else { &span.label };
            let who = span.participant.as_deref().unwrap_or("gate");
            let stat =
                span.changes.as_ref().map(|changes| diffstat(&changes.stat)).unwrap_or_default();
            format!(
                "{} {}",
                self.text(&format!("{who}: {label}")),
                style(format!("({stat})")).dim()
            )
        });
        lines.collect()
    }

    fn changes(&self, changes: &RunChanges) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(branch) = &changes.branch {
            let base = changes.base.as_ref().filter(|base| *base != branch).map(|base| {
                format!(
                    ", {} {}",
                    if changes.landed { "landed on" } else { "made from" },
                    self.code(base)
                )
            });
            lines.push(format!(
                "{} on {}{}",
                counted(changes.commit_count, "commit"),
                self.code(branch),
                base.unwrap_or_default()
            ));
        }
        if changes.stat.files > 0 {
            lines.push(diffstat(&changes.stat));
        }
        let left_out =
            |file: &LeftOut| format!("{} ({})", self.code(&file.path), self.text(&file.reason));
        lines.extend(list(
            "Changed tests",
            changes.changed_tests.iter().map(|test| self.code(test)),
        ));
        lines.extend(list("Not committed", changes.uncommitted.iter().map(left_out)));
        lines.extend(list("In no checkpoint", changes.skipped.iter().map(left_out)));
        lines.extend(changes.unavailable.iter().map(|why| self.message(why)));
        lines
    }

    fn costs(&self, report: &Report) -> Vec<String> {
        if report.started_at.is_none() && report.participants.is_empty() {
            return Vec::new();
        }
        let ceiling = report
            .limits
            .max_cost_usd
            .map(|usd| format!("; the ceiling is {}", dollars(usd)))
            .unwrap_or_default();
        let seconds = report.seconds;
        let spent = [
            ("working", seconds.working),
            ("checking", seconds.checking),
            ("limited", seconds.limited),
            ("waiting", seconds.waiting),
        ];
        let spent: Vec<String> = spent
            .iter()
            .filter(|(_, seconds)| *seconds > 0.0)
            .map(|(on, seconds)| format!("{} {on}", duration(*seconds)))
            .collect();
        let mut lines =
            vec![format!("{}, {}{ceiling}", counted(report.turns, "turn"), spend(&report.spend))];
        lines.extend((!spent.is_empty()).then(|| spent.join(", ")));
        lines.extend(report.participants.iter().map(|(id, share)| {
            let on = if share.providers.is_empty() {
                String::new()
            } else {
                format!(" on {}", share.providers.join(" and "))
            };
            self.text(&format!(
                "{id}{on}: {}, {}, {}",
                counted(share.turns, "turn"),
                duration(share.seconds),
                spend(&share.spend)
            ))
        }));
        lines
    }
}

fn spend(spend: &Spend) -> String {
    let mut parts = vec![format!("cost {}", wording::cost(spend))];
    parts.extend(
        (spend.covered_usd > 0.0)
            .then(|| format!("{} more covered by a subscription", dollars(spend.covered_usd))),
    );
    parts.extend((spend.tokens() > 0).then(|| counted(spend.tokens(), "token")));
    parts.join(", ")
}

fn diffstat(stat: &DiffStat) -> String {
    format!("{}, +{} -{}", counted(stat.files, "file"), stat.insertions, stat.deletions)
}

fn list(title: &str, items: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let more = items.len().checked_sub(LISTED + 1).map(|more| format!("and {} more", more + 1));
    let items: Vec<String> = items.take(LISTED).chain(more).collect();
    (!items.is_empty()).then(|| format!("{title}: {}", items.join(", ")))
}
