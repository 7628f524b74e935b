//! The report in words: as sections for a terminal, and as Markdown.

use super::Report;
use crate::checkpoint::manifest::LeftOut;
use crate::checkpoint::summary::RunChanges;
use crate::model::text::{self, counted, dollars, duration};
use crate::model::{
    Criterion, CriterionState, DiffStat, Evidence, Spend, Status, StepName, StepResult,
};

/// The most entries of one list; the JSON has them all.
const LISTED: usize = 12;
const LISTED_GAPS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Text,
    Markdown,
}

pub struct Section {
    pub title: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub mark: Option<Mark>,
    /// It holds nothing that a terminal would obey.
    pub text: String,
    /// Shown indented below it.
    pub details: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Good,
    Bad,
    Warning,
    Neutral,
}

impl Mark {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Bad => "✗",
            Self::Warning => "!",
            Self::Neutral => "·",
        }
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { mark: None, text, details: Vec::new() }
    }
}

impl Line {
    pub(crate) fn marked(mark: Mark, text: String) -> Self {
        Self { mark: Some(mark), ..text.into() }
    }

    fn markdown(&self, indent: &str) -> String {
        let mark = self.mark.map(|mark| format!("{} ", mark.symbol())).unwrap_or_default();
        let deeper = format!("{indent}  ");
        let details: String = self.details.iter().map(|line| line.markdown(&deeper)).collect();
        format!("\n{indent}- {mark}{}{details}", self.text)
    }
}

impl Section {
    pub(crate) fn markdown(&self) -> String {
        let lines: String = self.lines.iter().map(|line| line.markdown("")).collect();
        format!("## {}\n{lines}", self.title)
    }
}

impl Report {
    /// The heading of the lines to read, the texts of their gaps, and those of the gaps that no
    /// other section shows.
    pub fn gaps_by_section(&self) -> (String, Vec<String>, Vec<String>) {
        let (mut marked, mut others) = (Vec::new(), Vec::new());
        for gap in &self.gaps {
            if !gap.lines.is_empty() && self.to_read.is_some() {
                marked.push(gap.text.clone());
            } else if self.criteria.iter().all(|it| it.gap().as_ref() != Some(gap)) {
                others.push(gap.text.clone());
            }
        }
        (self.to_read.as_ref().map(|it| it.sentence()).unwrap_or_default(), marked, others)
    }

    /// What follows the headline.
    pub fn sections(&self, format: Format) -> Vec<Section> {
        let plain = |lines: Vec<String>| lines.into_iter().map(Line::from).collect();
        let (to_read, marked, others) = self.gaps_by_section();
        let sections = [
            ("Criteria", self.criteria.iter().map(|it| format.criterion(it)).collect()),
            (&*to_read, format.gaps(&marked)),
            ("Doubts", format.warnings(&self.doubts)),
            ("Gaps", format.gaps(&others)),
            ("Evidence", format.proof(self)),
            ("Pull request", plain(format.pull_request(self))),
            ("Needs you", plain(format.needs(self))),
            ("What was done", plain(format.work(self))),
            ("Changes", plain(self.changes.iter().flat_map(|it| format.changes(it)).collect())),
            ("Time and money", plain(format.costs(self))),
        ];
        let sections =
            sections.into_iter().map(|(title, lines)| Section { title: title.into(), lines });
        sections.filter(|section| !section.lines.is_empty()).collect()
    }

    pub fn markdown(&self) -> String {
        let format = Format::Markdown;
        let title = (!self.title.is_empty()).then(|| format!("# {}", format.text(&self.title)));
        let mut parts = Vec::from_iter(title.into_iter().chain([format.message(&self.headline)]));
        parts.extend(self.sections(format).iter().map(Section::markdown));
        let goal =
            self.goal.lines().map(|line| format!("> {}", format.text(line)).trim_end().to_owned());
        parts.extend(
            (!self.goal.is_empty())
                .then(|| format!("## Goal\n\n{}", goal.collect::<Vec<_>>().join("\n"))),
        );
        parts.join("\n\n")
    }
}

/// `text` as a part of one line.
fn inline(text: &str) -> String {
    text.replace("\r\n", " ").replace(['\n', '\t'], " ").replace(text::is_unseen, "\u{fffd}")
}

impl Format {
    /// Text from a user or an agent, on one line and with no markup of its own.
    pub fn text(self, text: &str) -> String {
        let escape = |c: char| {
            (self == Self::Markdown && r"\`*_[]<>&!|~#".contains(c))
                .then_some('\\')
                .into_iter()
                .chain([c])
        };
        inline(text).chars().flat_map(escape).collect()
    }

    /// One of AutoDev's sentences, which marks commands as code and may quote an agent.
    pub fn message(self, message: &str) -> String {
        if self == Self::Text {
            return inline(message);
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

    pub fn code(self, code: &str) -> String {
        if self == Self::Markdown { text::code(&inline(code)) } else { inline(code) }
    }

    fn proof(self, report: &Report) -> Vec<Line> {
        let mut lines = Vec::new();
        if report.status == Status::Completed
            && !report.evidence.as_ref().is_some_and(Evidence::has_proof)
        {
            lines.push(
                "Unverified: no check ran and nobody audited, so this is only the team's word."
                    .to_owned()
                    .into(),
            );
        } else if !report.proof.is_empty() {
            let commit = report
                .proved_commit
                .as_ref()
                .map(|id| format!(", on commit {}", self.code(text::first_chars(id, 8))));
            lines.push(format!("{}{}.", report.badge.label, commit.unwrap_or_default()).into());
        }
        if let Some(claim) = report.evidence.as_ref().and_then(|evidence| evidence.claim.as_ref())
            && !claim.summary.is_empty()
        {
            lines.push(
                self.message(&format!(
                    "{} claimed to be done: {}",
                    claim.from,
                    text::sentence(&claim.summary)
                ))
                .into(),
            );
        }
        lines.extend(report.proof.iter().map(|step| {
            let mark = match step.result {
                StepResult::Passed => Mark::Good,
                _ if step.counts_against_the_work() => Mark::Bad,
                StepResult::Unavailable => Mark::Warning,
                _ => Mark::Neutral,
            };
            Line::marked(mark, format!("{}: {}", step.name.row().label, self.message(&step.detail)))
        }));
        let mutation = report.evidence.as_ref().and_then(|it| it.step(StepName::Mutation));
        let mutation = mutation.filter(|it| it.result != StepResult::Skipped);
        lines.extend(mutation.map(|it| Line::marked(Mark::Neutral, self.message(&it.detail))));
        let sandbox = |text: &String| Line::marked(Mark::Neutral, self.text(text));
        lines.extend(report.sandbox.iter().map(sandbox));
        lines.extend(self.warnings(&report.caveats));
        lines
    }

    pub(crate) fn criterion(self, criterion: &Criterion) -> Line {
        let mark = match criterion.state {
            CriterionState::Shown | CriterionState::Kept => Mark::Good,
            CriterionState::Judged => Mark::Warning,
            CriterionState::Unmet => Mark::Bad,
            CriterionState::Open => Mark::Neutral,
        };
        let command = criterion
            .command
            .as_ref()
            .map(|it| format!(" {}", self.code(&text::headline(it, 160))));
        let said = format!("{} {}", text::sentence(&criterion.text), criterion.detail);
        Line::marked(mark, self.message(said.trim_end()) + &command.unwrap_or_default())
    }

    fn gaps(self, texts: &[String]) -> Vec<Line> {
        let more = texts
            .len()
            .checked_sub(LISTED_GAPS + 1)
            .map(|more| format!("And {} more, which `--json` lists.", more + 1));
        self.warnings(&Vec::from_iter(texts.iter().take(LISTED_GAPS).cloned().chain(more)))
    }

    fn warnings(self, sentences: &[String]) -> Vec<Line> {
        sentences.iter().map(|it| Line::marked(Mark::Warning, self.message(it))).collect()
    }

    fn pull_request(self, report: &Report) -> Vec<String> {
        let known = report.pull_request.iter().map(ToString::to_string);
        // What a hook or a remote printed follows the note, in a code block.
        let note = report.pull_request_note.iter().flat_map(|note| note.lines());
        let note = note.filter(|line| !line.trim_matches('`').is_empty()).map(str::to_owned);
        known.chain(note).map(|line| self.message(&line)).collect()
    }

    fn needs(self, report: &Report) -> Vec<String> {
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

    fn work(self, report: &Report) -> Vec<String> {
        let lines = report.work.iter().map(|span| {
            let label = if span.label.is_empty() { "(no post)" } else { &span.label };
            let who = span.participant.as_deref().unwrap_or("gate");
            let stat =
                span.changes.as_ref().map(|changes| diffstat(&changes.stat)).unwrap_or_default();
            format!("{} {}", self.text(&format!("{who}: {label}")), format_args!("({stat})"))
        });
        lines.collect()
    }

    fn changes(self, changes: &RunChanges) -> Vec<String> {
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
        lines.extend(list(
            "Would land, and perhaps should not",
            changes.flagged.iter().map(left_out),
        ));
        lines.extend(list("Not committed", changes.uncommitted.iter().map(left_out)));
        lines.extend(list("In no checkpoint", changes.skipped.iter().map(left_out)));
        lines.extend(changes.unavailable.iter().map(|why| self.message(why)));
        lines
    }

    fn costs(self, report: &Report) -> Vec<String> {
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
    let mut parts = vec![format!("cost {}", spend.describe_cost())];
    parts.extend(
        (spend.covered_usd > 0.0)
            .then(|| format!("{} more covered by a subscription", dollars(spend.covered_usd))),
    );
    parts.extend((spend.tokens() > 0).then(|| counted(spend.tokens(), "token")));
    parts.join(", ")
}

pub(crate) fn diffstat(stat: &DiffStat) -> String {
    format!("{}, +{} -{}", counted(stat.files, "file"), stat.insertions, stat.deletions)
}

fn list(title: &str, items: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let more = items.len().checked_sub(LISTED + 1).map(|more| format!("and {} more", more + 1));
    let items: Vec<String> = items.take(LISTED).chain(more).collect();
    (!items.is_empty()).then(|| format!("{title}: {}", items.join(", ")))
}
