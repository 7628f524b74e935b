//! The morning's page in words: as sections for a terminal, and as Markdown.

use chrono::Local;

use super::{BacklogReport, BacklogSummary, TaskReview, TaskRow, TaskStatus};
use crate::model::text::{self, counted, dollars};
use crate::model::{Action, ActionKind, TrialReport, TrialStatus};
use crate::report::page::{Format, Line, Mark, Section};
use crate::sys::clock;

/// The most tasks that a section lists, of those that ask nothing of the user.
const LISTED: usize = 12;

impl BacklogSummary {
    /// The counts, why it rests, and the way on.
    pub fn describe(&self) -> String {
        let mut parts = vec![self.headline.clone()];
        parts.extend(self.integration.as_ref().map(|it| it.text.clone()));
        parts.extend(self.cause.clone());
        parts.extend(self.next_step());
        if self.plan_awaits {
            parts.push("A plan awaits you: `autodev task plan`.".to_owned());
        }
        parts.join(" ")
    }

    fn next_step(&self) -> Option<String> {
        if let Some(TrialStatus { running: true, activity, .. }) = &self.trial {
            let now = activity.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
            return Some(format!("A fresh checkout is tried first{now}."));
        }
        if let Some(report) = self.broken_trial() {
            return Some(report.way_on(&self.start_command()));
        }
        let action = self.actions.first()?;
        Some(match &action.kind {
            ActionKind::Start => "Begin with `autodev task start`.".to_owned(),
            ActionKind::Resume => "Go on with `autodev task start`.".to_owned(),
            ActionKind::StayAwake => {
                "The machine is about to suspend, unless you run `autodev task stop`.".to_owned()
            }
            ActionKind::FixSandbox { advice, .. } => without_sandbox(advice, "autodev task start"),
            ActionKind::Raise { .. } => {
                format!("Run `{}`, then `autodev task start`.", action.command())
            }
            _ => return None,
        })
    }

    /// What starts the backlog again, at the time that it was to begin.
    pub fn start_command(&self) -> String {
        let Some(at) = self.at.filter(|at| *at > clock::now()) else {
            return "autodev task start".to_owned();
        };
        format!("autodev task start --at {}", at.with_timezone(&Local).format("%H:%M"))
    }

    fn broken_trial(&self) -> Option<&TrialReport> {
        self.trial.as_ref()?.report.as_ref().filter(|report| report.is_broken())
    }

    /// What a fresh checkout printed, if that keeps the tasks from beginning. It is Markdown.
    pub fn failure(&self) -> Option<&str> {
        self.broken_trial()?.output.as_deref()
    }
}

impl TrialReport {
    /// How to go on from a broken trial. `command` is the one that tries again.
    pub fn way_on(&self, command: &str) -> String {
        if let Some(ActionKind::FixSandbox { advice, .. }) = self.fixes.first().map(|it| &it.kind) {
            return without_sandbox(advice, command);
        }
        let fixes: Vec<String> = self.fixes.iter().map(|fix| text::code(&fix.command())).collect();
        let step = match fixes.is_empty() {
            true => format!("Try again with `{command}`."),
            false => format!("Run {}, then `{command}`.", fixes.join(" or ")),
        };
        format!("{step} To go on as things are, add `--anyway`.")
    }
}

fn without_sandbox(advice: &str, command: &str) -> String {
    format!(
        "{advice} Or go without it: `autodev config set sandbox.mode off`. Then run `{command}`."
    )
}

impl BacklogReport {
    /// What follows the summary. What needs the user comes first.
    pub fn sections(&self, format: Format) -> Vec<Section> {
        let tasks = |status, most| self.tasks_with(status, most, format);
        let complete = |wanted, way_on: &str| {
            let rows = self.tasks.iter().filter(|row| decision(row) == Some(wanted));
            let mut lines = Vec::from_iter(rows.map(|row| task(row, format)));
            if !lines.is_empty() {
                lines.push(format.message(way_on).into());
            }
            lines
        };
        let answer = "Keep what was done with `autodev notices agree ID`, or give its team `autodev notices answer ID TEXT`.";
        let read =
            "Read one with `autodev --task ID diff`, and land them with `autodev task land --all`.";
        let sections = [
            ("Needs you", tasks(TaskStatus::NeedsYou, usize::MAX)),
            ("Needs an answer", complete(Decision::Answer, answer)),
            ("Proved", complete(Decision::Land, "Land them with `autodev task land --proved`.")),
            ("Ready to land, once you have read it", complete(Decision::Read, read)),
            ("Running", tasks(TaskStatus::Running, usize::MAX)),
            ("Blocked", tasks(TaskStatus::Blocked, LISTED)),
            ("Queued", tasks(TaskStatus::Queued, LISTED)),
            ("Cost", costs(&self.summary).into_iter().map(Line::from).collect()),
        ];
        let sections =
            sections.into_iter().map(|(title, lines)| Section { title: title.into(), lines });
        sections.filter(|section| !section.lines.is_empty()).collect()
    }

    pub fn markdown(&self) -> String {
        let format = Format::Markdown;
        let mut parts = vec![format.message(&self.summary.describe())];
        parts.extend(self.summary.failure().map(|it| it.replace(text::is_unseen, "\u{fffd}")));
        parts.extend(self.sections(format).iter().map(Section::markdown));
        parts.join("\n\n")
    }

    fn tasks_with(&self, status: TaskStatus, most: usize, format: Format) -> Vec<Line> {
        let rows: Vec<&TaskRow> = self.tasks.iter().filter(|row| row.status == status).collect();
        let mut lines: Vec<Line> = rows.iter().take(most).map(|row| task(row, format)).collect();
        if rows.len() > most {
            let more = format!("and {} more: `autodev tasks`", rows.len() - most);
            lines.push(format.message(&more).into());
        }
        lines
    }
}

/// What a completed task asks of the user.
#[derive(Clone, Copy, PartialEq)]
enum Decision {
    Answer,
    Land,
    Read,
}

fn decision(row: &TaskRow) -> Option<Decision> {
    if row.status != TaskStatus::Completed {
        return None;
    }
    let run = row.run.as_ref();
    Some(if row.review.as_ref().is_some_and(|review| !review.questions.is_empty()) {
        Decision::Answer
    } else if run.is_some_and(|run| run.proved) {
        Decision::Land
    } else {
        Decision::Read
    })
}

fn review(id: &str, review: &TaskReview, format: Format) -> Vec<Line> {
    let warning = |text: String| Line::marked(Mark::Warning, format.message(&text));
    let remark = |text: String| Line::marked(Mark::Neutral, format.message(&text));
    let mut lines = Vec::new();
    if !review.summary.is_empty() {
        lines.push(format.message(&review.summary).into());
    }
    lines.extend(review.criteria.iter().map(|criterion| format.criterion(criterion)));
    if let Some(to_read) = review.to_read.as_ref().filter(|it| it.lines > 0) {
        lines.push(format!("{}:", to_read.sentence()).into());
    }
    lines.extend(review.gaps.iter().take(LISTED).map(|gap| warning(gap.text.clone())));
    if review.gaps.len() > LISTED {
        let more = review.gaps.len() - LISTED;
        lines.push(warning(format!("And {more} more: `autodev --task {id} report`.")));
    }
    lines.extend(review.unverified.iter().cloned().map(warning));
    for question in &review.questions {
        let asked = text::sentence(&question.text);
        let chosen = question.chosen.as_ref().map(|it| format!(" It went on with “{it}”."));
        lines.push(warning(format!("`{}` {asked}{}", question.id, chosen.unwrap_or_default())));
    }
    for other in review.overlaps.iter().take(LISTED) {
        let files = text::some_of(&other.files);
        lines.push(remark(format!("Also changed by “{}”: {files}", other.title)));
    }
    if !review.remembered.is_empty() {
        let said = Vec::from_iter(review.remembered.iter().map(|it| text::sentence(it))).join(" ");
        lines.push(remark(format!(
            "It remembered: {said} `autodev task forget {id}` takes that back."
        )));
    }
    lines
}

fn task(row: &TaskRow, format: Format) -> Line {
    let id = &row.id;
    let heading =
        format!("{} {}", format.code(id), format.text(&format!("{} {}", row.title, facts(row))));
    let mut notes: Vec<String> = row.reason.iter().cloned().collect();
    for doubt in &row.doubts {
        if row.reason.as_ref().is_none_or(|reason| !reason.contains(doubt)) {
            notes.push(format!("Doubt: {doubt}"));
        }
    }
    notes.extend(row.pull_request_lines());
    if let Some(run) = &row.run {
        notes.extend(run.activity.clone());
        if run.open_notices > row.review.as_ref().map_or(0, |review| review.questions.len()) {
            let notices = counted(run.open_notices, "open notice");
            notes.push(format!("It left {notices}: `autodev --task {id} notices`."));
        }
    }
    let asks =
        row.status == TaskStatus::NeedsYou || row.run.as_ref().is_some_and(|it| it.needs_sync);
    // One that was undone, or is not verified, lands only by name.
    let is_left_by_all = |best: &Action| best.kind == ActionKind::Land && row.reason.is_some();
    if let Some(best) = row.actions.first().filter(|best| asks || is_left_by_all(best)) {
        notes.push(format!("{}: `{}`.", best.label, best.command_on(id)));
    }
    let mut details = row.review.as_ref().map(|it| review(id, it, format)).unwrap_or_default();
    details.extend(notes.iter().map(|note| Line::from(format.message(note))));
    Line { details, ..heading.trim_end().to_owned().into() }
}

impl TaskRow {
    /// Its link and where it stands, and what has become of the job that opens it.
    pub fn pull_request_lines(&self) -> impl Iterator<Item = String> {
        self.pull_request.iter().map(ToString::to_string).chain(self.pull_request_note.clone())
    }
}

/// "(verified; 3 files, +40 -2; $1.20)"
fn facts(row: &TaskRow) -> String {
    let Some(run) = &row.run else { return String::new() };
    let mut facts = Vec::new();
    if row.status == TaskStatus::Completed {
        let verdict = if row.verified { "verified" } else { "not verified" };
        facts.push(run.proof.clone().unwrap_or(verdict.to_owned()));
    }
    if run.size.files > 0 {
        facts.push(crate::report::page::diffstat(&run.size));
    }
    facts.push(row.spend.describe_cost());
    format!("({})", facts.join("; "))
}

fn costs(
    BacklogSummary { spend, run_spend, settings, counts, .. }: &BacklogSummary,
) -> Vec<String> {
    let ceiling = settings.max_cost_usd.map(|usd| format!("; the ceiling is {}", dollars(usd)));
    let mut lines =
        vec![format!("{} in all{}", spend.describe_cost(), ceiling.unwrap_or_default())];
    if run_spend.counted_usd() > 0.0 {
        let own = dollars(run_spend.counted_usd());
        lines.push(format!("{own} more against that ceiling, by the project's own run"));
    }
    if spend.covered_usd > 0.0 {
        lines.push(format!("{} more covered by a subscription", dollars(spend.covered_usd)));
    }
    if spend.tokens() > 0 {
        lines.push(counted(spend.tokens(), "token"));
    }
    let closed = counts.landed + counts.dropped;
    if closed > 0 {
        lines.push(format!("That includes {} landed or dropped.", counted(closed, "task")));
    }
    lines
}
