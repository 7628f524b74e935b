//! `autodev pr`, and what other commands show of issues and pull requests.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::forge::{self, IssueSnapshot, Published, PublishedAs, PullRequestOptions};
use autodev_core::model::text::counted;
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    /// Make it a draft, even if the run is verified with no doubts
    #[arg(long)]
    draft: bool,
    /// Show what would be pushed and said, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Push under this name, when the remote has somebody else's branch of the run's name
    #[arg(long, value_name = "NAME")]
    remote_branch: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Give the team the new review comments and the failing CI logs, and reopen the run
    Feedback,
    /// Ask the forge how CI went, and whether it was merged
    Status,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let Args { draft, dry_run, remote_branch, command } = args;
    let project = project(context)?;
    let options = PullRequestOptions { draft, remote_branch, commit: None };
    match command {
        Some(Command::Feedback) => feedback(context, &project)?,
        Some(Command::Status) => {
            context.show(&forge::refresh(&project, ())?, |known| match known {
                Some(it) => output::line(wording::inline(&it.to_string())),
                None => output::line("This run has no pull request."),
            })
        }
        None if dry_run => context.show(&forge::preview(&project, options)?, print_preview),
        None => context.show(&forge::publish(&project, options)?, print_published),
    }
    Ok(ExitCode::SUCCESS)
}

/// The project, for a command that uses the user's login. No agent may, on any project.
pub fn project(context: &Context) -> Result<Project> {
    context.refuse_agents()?;
    context.project()
}

/// The project, for a command that shows its pull request as last heard of. The next one is newer.
pub fn project_to_show(context: &Context) -> Result<Project> {
    let project = context.project()?;
    if context.refuse_agents().is_ok() {
        forge::watch(&project);
    }
    Ok(project)
}

pub fn print_issue(issue: &IssueSnapshot) {
    output::line(format_args!("{}\n", output::plain(&issue.text)));
    warn_if_closed(issue);
}

pub fn warn_if_closed(issue: &IssueSnapshot) {
    if !issue.open {
        output::warning(&format!("Issue {} is closed.", issue.number));
    }
}

pub fn print_preview(it: &forge::PullRequestPreview) {
    it.warnings.iter().for_each(|warning| output::warning(warning));
    let what = match it.updates {
        Some(number) => format!("update pull request {number}"),
        None if it.contents.draft => "open a draft pull request".into(),
        None => "open a pull request".into(),
    };
    let (branch, remote, base, repository) =
        (&it.branch, &it.remote, &it.contents.base, &it.repository);
    let commits = counted(it.commits.len(), "commit");
    let plan = format!(
        "This would push {commits} to {branch} on {remote}, and {what} into {base} of {repository}."
    );
    output::line(wording::inline(&plan));
    for commit in &it.commits {
        let id = commit.id.as_deref().unwrap_or("(new)");
        output::line(format_args!("  {:10.10}  {}", id, wording::inline(&commit.subject)));
    }
    output::line(format_args!("\n{}\n", style(wording::inline(&it.contents.title)).bold()));
    output::line(output::plain(&it.contents.body));
    if let Some(template) = &it.template {
        output::line(format_args!("\n{}", output::plain(template)));
    }
}

/// Only the address goes to stdout, for a script to take.
pub fn print_published(Published { pull_request, outcome, warnings }: &Published) {
    warnings.iter().for_each(|warning| output::warning(warning));
    let (number, state) = (pull_request.number, pull_request.state_text());
    match outcome {
        PublishedAs::Opened => eprintln!("Opened pull request {number} ({state})."),
        PublishedAs::Updated => eprintln!("Updated pull request {number} ({state})."),
        PublishedAs::Unchanged => {
            eprintln!("Pull request {number} has all of this work ({state}).")
        }
    }
    output::line(wording::inline(&pull_request.url));
}

fn feedback(context: &Context, project: &Project) -> Result<()> {
    context.show(&forge::feedback(project, ())?, |it| {
        let given = [counted(it.comments, "comment"), counted(it.failed_checks, "failed check")];
        output::line(match it.reopened {
            true => format!(
                "The team has {}, and the run goes on. `autodev pr` pushes the result.",
                given.join(" and ")
            ),
            false => "There is no new feedback.".into(),
        });
        it.left_out.iter().for_each(output::line);
    });
    Ok(())
}
