//! `autodev task report`: the morning on one page.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::backlog::{
    self, BacklogReport, BacklogSummary, TaskRef, TaskRow, TaskStatus,
};
use autodev_core::api::report::Format;
use autodev_core::model::text::{self, counted, dollars};
use autodev_core::model::{ActionKind, TrialStatus};
use chrono::{Local, Utc};
use console::style;

use crate::{Context, output, wording};

/// The most tasks that a section lists, of those that ask nothing of the user.
const LISTED: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Print Markdown, for a note or a message
    #[arg(long)]
    markdown: bool,
}

pub fn run(context: &Context, Args { markdown }: Args) -> Result<ExitCode> {
    let report = backlog::report(&crate::commands::pr::project_to_show(context)?, ())?;
    context.show(&report, |report| output::line(page(report, markdown)));
    Ok(ExitCode::SUCCESS)
}

/// The counts, why it rests, and the way on.
pub fn headline(summary: &BacklogSummary) -> String {
    let step = summary.actions.first().and_then(|action| match &action.kind {
        ActionKind::Start => Some("Begin with `autodev task start`.".to_owned()),
        ActionKind::Resume => Some("Go on with `autodev task start`.".to_owned()),
        ActionKind::StayAwake => {
            Some("The machine is about to suspend, unless you run `autodev task stop`.".to_owned())
        }
        ActionKind::FixSandbox { advice, .. } => Some(format!(
            "{advice} Or go without it: `autodev config set sandbox.mode off`. Then run `autodev task start`."
        )),
        ActionKind::Raise { .. } => {
            Some(format!("Run `{}`, then `autodev task start`.", action.command()))
        }
        _ => None,
    });
    let step = match &summary.trial {
        Some(TrialStatus { running: true, activity, .. }) => {
            let now = activity.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
            Some(format!("A fresh checkout is tried first{now}."))
        }
        Some(TrialStatus { report: Some(report), .. }) if report.is_broken() => {
            Some(super::trial::way_on(report, &start_command(summary)))
        }
        _ => step,
    };
    let plan = summary.plan_awaits.then(|| "A plan awaits you: `autodev task plan`.".to_owned());
    let parts = [Some(summary.headline.clone()), summary.cause.clone(), step, plan];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// What starts the backlog again, at the time that it was to begin.
pub fn start_command(summary: &BacklogSummary) -> String {
    match summary.at.filter(|at| *at > Utc::now()) {
        Some(at) => format!("autodev task start --at {}", at.with_timezone(&Local).format("%H:%M")),
        None => "autodev task start".to_owned(),
    }
}

/// Ends `status`, `report` and `notices`: of a project with what its backlog has waiting, and of a
/// task with how to address it.
pub fn point(project: &Project) {
    if let Some(TaskRef { id, .. }) = backlog::task_ref(project) {
        let flag = format!("This is the task {id}: give each command `--task {id}`.");
        return eprintln!("{}", style(flag).for_stderr().dim());
    }
    let summary = backlog::summary(project, ()).ok().flatten();
    let Some(summary) = summary.filter(BacklogSummary::is_open) else { return };
    let notices = match summary.open_notices {
        0 => String::new(),
        count => {
            format!(" Its tasks have left {}: `autodev notices`.", counted(count, "open notice"))
        }
    };
    let text = format!("The backlog: {}{notices} See `autodev task report`.", headline(&summary));
    output::line(format_args!("\n{}", wording::inline(&text)));
}

pub fn page(report: &BacklogReport, markdown: bool) -> String {
    let (summary, mut page) = (&report.summary, Page { markdown, text: String::new() });
    page.text = style(page.prose(&headline(summary))).bold().to_string();
    if let Some(TrialStatus { report: Some(report), .. }) = &summary.trial
        && let (true, Some(output)) = (report.is_broken(), &report.output)
    {
        page.text += &format!("\n\n{}", output::plain(output));
    }
    let having = |status| report.tasks.iter().filter(move |row: &&TaskRow| row.status == status);
    for (title, status, most) in [
        ("Needs you", TaskStatus::NeedsYou, usize::MAX),
        ("Ready to land", TaskStatus::Completed, usize::MAX),
        ("Running", TaskStatus::Running, usize::MAX),
        ("Blocked", TaskStatus::Blocked, LISTED),
        ("Queued", TaskStatus::Queued, LISTED),
    ] {
        let count = having(status).count();
        if count > 0 {
            page.heading(title);
            having(status).take(most).for_each(|row| page.task(row));
        }
        if count > most {
            page.item(&format!("and {} more: `autodev tasks`", count - most));
        }
        if count > 0 && status == TaskStatus::Completed {
            page.item("Land them with `autodev task land --all`.");
        }
    }
    page.heading("Cost");
    let ceiling =
        summary.settings.max_cost_usd.map(|usd| format!("; the ceiling is {}", dollars(usd)));
    page.item(&format!("{} in all{}", wording::cost(&summary.spend), ceiling.unwrap_or_default()));
    if summary.run_spend.counted_usd() > 0.0 {
        let own = dollars(summary.run_spend.counted_usd());
        page.item(&format!("{own} more against that ceiling, by the project's own run"));
    }
    if summary.spend.covered_usd > 0.0 {
        page.item(&format!(
            "{} more covered by a subscription",
            dollars(summary.spend.covered_usd)
        ));
    }
    if summary.spend.tokens() > 0 {
        page.item(&counted(summary.spend.tokens(), "token"));
    }
    let closed = summary.counts.landed + summary.counts.dropped;
    if closed > 0 {
        page.item(&format!("That includes {} landed or dropped.", counted(closed, "task")));
    }
    page.text
}

struct Page {
    markdown: bool,
    text: String,
}

impl Page {
    fn format(&self) -> Format {
        if self.markdown { Format::Markdown } else { Format::Text }
    }

    /// Text from a user or an agent, on one line and with no markup of its own.
    fn quoted(&self, text: &str) -> String {
        self.format().text(text)
    }

    /// One of AutoDev's sentences, which marks commands as code and may quote an agent.
    fn prose(&self, sentence: &str) -> String {
        self.format().message(sentence)
    }

    fn heading(&mut self, title: &str) {
        self.text += &match self.markdown {
            true => format!("\n\n## {title}\n"),
            false => format!("\n\n{}", style(title).bold()),
        };
    }

    fn line(&mut self, depth: usize, line: &str) {
        let bullet = if self.markdown { "- " } else { "  " };
        self.text += &format!("\n{}{bullet}{line}", "  ".repeat(depth));
    }

    fn item(&mut self, sentence: &str) {
        self.line(0, &self.prose(sentence));
    }

    fn task(&mut self, row: &TaskRow) {
        let (id, title) = (&row.id, self.quoted(&row.title));
        let name = if self.markdown { text::code(id) } else { style(id).cyan().to_string() };
        let facts = style(self.quoted(&facts(row))).dim();
        self.line(0, format!("{name} {title} {facts}").trim_end());
        let doubts =
            row.doubts.iter().filter(|it| row.reason.as_ref().is_none_or(|r| !r.contains(*it)));
        let mut notes: Vec<String> = row.reason.iter().cloned().collect();
        notes.extend(doubts.map(|doubt| format!("Doubt: {doubt}")));
        notes.extend(super::list::pull_request(row));
        if let Some(run) = &row.run {
            notes.extend(run.activity.clone());
            if run.open_notices > 0 {
                let notices = counted(run.open_notices, "open notice");
                notes.push(format!("It left {notices}: `autodev --task {id} notices`."));
            }
        }
        let asks =
            row.status == TaskStatus::NeedsYou || row.run.as_ref().is_some_and(|it| it.needs_sync);
        if asks && let Some(best) = row.actions.first() {
            notes.push(format!("{}: `{}`.", best.label, best.command_on(id)));
        }
        notes.iter().for_each(|note| self.line(1, &self.prose(note)));
    }
}

/// "(verified; 3 files, +40 -2; $1.20)"
fn facts(row: &TaskRow) -> String {
    let Some(run) = &row.run else { return String::new() };
    let verdict = if row.verified { "verified" } else { "not verified" };
    let proof = run.proof.clone().unwrap_or(verdict.to_owned());
    let size = run.size;
    let facts = [
        (row.status == TaskStatus::Completed).then_some(proof),
        (size.files > 0).then(|| {
            format!("{}, +{} -{}", counted(size.files, "file"), size.insertions, size.deletions)
        }),
        Some(wording::cost(&row.spend)),
    ];
    format!("({})", facts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}
