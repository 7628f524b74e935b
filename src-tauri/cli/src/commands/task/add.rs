//! `autodev task add`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use autodev_core::api::Project;
use autodev_core::api::backlog::{self, ListReading, NewTask, ReadBy, TaskList};
use autodev_core::api::forge::NewIssueTasks;
use autodev_core::model::done_when;
use autodev_core::model::text::counted;
use autodev_core::{Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::reading;
use crate::commands::send;
use crate::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// The task, whose first line is its title; `-` reads it from stdin
    #[arg(required_unless_present_any = ["from", "issue", "label"], allow_hyphen_values = true, value_parser = send::not_a_flag)]
    text: Option<String>,
    /// Add a task for each open item of this list, and say how it was read; `-` is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["text", "id"])]
    from: Option<PathBuf>,
    /// What to take for a task in that list; the default is the likeliest
    #[arg(long, value_name = "WHAT", requires = "from", value_parser = read_by())]
    by: Option<ReadBy>,
    /// Only show how that list is read
    #[arg(long, requires = "from")]
    dry_run: bool,
    /// Make this issue a task, as it stands now
    #[arg(long, value_name = "N|URL", conflicts_with = "from")]
    issue: Option<String>,
    /// Add a task for each open issue with this label that is not one yet
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from", "id", "issue"])]
    label: Option<String>,
    /// Its id, and the name of its branch; the default comes from the title
    #[arg(long)]
    id: Option<String>,
    /// Build on this task; may be given several times
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    after: Vec<String>,
    /// A criterion, which the proof must show; may be given several times
    #[arg(long, value_name = "TEXT", conflicts_with = "from")]
    done_when: Vec<String>,
    /// A command that must pass besides the project's checks; may be given several times
    #[arg(long, value_name = "CMD")]
    check: Vec<String>,
}

fn read_by() -> impl TypedValueParser<Value = ReadBy> {
    let named = |name: String| ReadBy::ALL.into_iter().find(|by| by.name() == name);
    PossibleValuesParser::new(ReadBy::ALL.map(ReadBy::name))
        .map(move |name| named(name).unwrap_or(ReadBy::Whole))
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let Args { text, from, by, dry_run, issue, label, id, after, done_when, check } = args;
    let project = context.project_as_user()?;
    // Its own id is left for the backlog to refuse, as a circle.
    let is_circle = id.as_ref().is_some_and(|id| after.contains(id));
    let after = if is_circle { after } else { super::full_ids(&project, &after)? };
    if issue.is_some() || label.is_some() {
        let text = done_when::added(&send::message(text.unwrap_or_default())?, &done_when);
        let (issues, like) =
            (Vec::from_iter(issue), Some(NewTask { id, text, after, checks: check }));
        return super::pr::add_issues(context, NewIssueTasks { issues, label, like });
    }
    let Some(file) = from else {
        let text = done_when::added(&send::message(text.unwrap_or_default())?, &done_when);
        let ids = backlog::add(&project, vec![NewTask { id, text, after, checks: check }])?;
        return super::list::print_one(context, &project, &ids.concat(), |row| row.id.clone());
    };
    let (name, list) = if file == Path::new("-") {
        (
            "The input".to_owned(),
            TaskList { text: send::message("-".into())?, ..TaskList::default() },
        )
    } else {
        (file.display().to_string(), TaskList::from_file(&file)?)
    };
    let list = TaskList { by, ..list };
    let named = |error: Error| Error { message: format!("{name}: {}", error.message), ..error };
    if dry_run {
        context.show(&read(&project, list).map_err(named)?, |read| {
            output::line(reading::page(read));
            if let Some(doubt) = &read.doubt {
                output::line(output::plain(&format!("{doubt} {}", reading::other_ways(read))));
            }
        });
        return Ok(ExitCode::SUCCESS);
    }
    let list = settle(context, &project, list).map_err(named)?;
    let like = NewTask { after, checks: check, ..NewTask::default() };
    let added = backlog::add_items(&project, list, like).map_err(named)?;
    if !added.known.is_empty() {
        eprintln!("Left out {} that the backlog already has.", counted(added.known.len(), "task"));
    }
    super::list::print_some(context, &project, &added.added, |rows| {
        rows.iter().for_each(|row| output::line(&row.id));
    })
}

/// What was skipped may be why a list names no task, so that is shown before the refusal.
fn read(project: &Project, list: TaskList) -> Result<ListReading> {
    let mut read = backlog::read_list(project, list)?;
    let Some(refusal) = read.refusal.take() else { return Ok(read) };
    if !read.skipped.is_empty() {
        eprintln!("{}", reading::page(&read));
    }
    Err(refusal)
}

/// Shows the reading on stderr, since scripts read the ids from stdout, and asks about a doubt.
fn settle(context: &Context, project: &Project, mut list: TaskList) -> Result<TaskList> {
    loop {
        let read = read(project, list.clone())?;
        eprintln!("{}", reading::page(&read));
        let Some(doubt) = &read.doubt else { return Ok(list) };
        if context.yes || !context.interactive() {
            let (taken, others) = (reading::manner(read.by), reading::other_ways(&read));
            output::warning(&format!("{doubt} The list is taken as {taken}; {others}"));
            return Ok(list);
        }
        list.by = Some(reading::ask(&read, doubt)?);
        if list.by == Some(read.by) {
            return Ok(list);
        }
    }
}
