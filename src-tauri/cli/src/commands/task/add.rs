//! `autodev task add`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::backlog::{self, NewTask};
use autodev_core::api::forge::NewIssueTasks;
use autodev_core::model::text::counted;

use crate::commands::send;
use crate::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// The task, whose first line is its title; `-` reads it from stdin
    #[arg(required_unless_present_any = ["from", "issue", "label"], allow_hyphen_values = true, value_parser = send::not_a_flag)]
    text: Option<String>,
    /// Add a task for each open item of this Markdown list, or else for each heading; `-` is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["text", "id"])]
    from: Option<PathBuf>,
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
    /// A command that must pass besides the project's checks; may be given several times
    #[arg(long, value_name = "CMD")]
    check: Vec<String>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let Args { text, from, issue, label, id, after, check } = args;
    if issue.is_some() || label.is_some() {
        let text = send::message(text.unwrap_or_default())?;
        let (issues, like) =
            (Vec::from_iter(issue), Some(NewTask { id, text, after, checks: check }));
        return super::pr::add_issues(context, NewIssueTasks { issues, label, like });
    }
    let project = context.project_as_user()?;
    let Some(file) = from else {
        let text = send::message(text.unwrap_or_default())?;
        let ids = backlog::add(&project, vec![NewTask { id, text, after, checks: check }])?;
        return super::list::print_one(context, &project, &ids.concat(), |row| row.id.clone());
    };
    let added = if file == Path::new("-") {
        backlog::add_markdown(&project, &send::message("-".into())?, after, check)?
    } else {
        backlog::add_file(&project, &file, after, check)?
    };
    if !added.known.is_empty() {
        eprintln!("Left out {} that the backlog already has.", counted(added.known.len(), "task"));
    }
    super::list::print_some(context, &project, &added.added, |rows| {
        rows.iter().for_each(|row| output::line(&row.id));
    })
}
