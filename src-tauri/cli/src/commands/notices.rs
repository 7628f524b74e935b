//! `autodev notices`.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::notices::{self, ListedNotice, NoticeAnswer, NoticeId};
use autodev_core::model::NoticeStatus;
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Post an answer to the thread
    Answer {
        id: String,
        /// The answer; `-` reads it from stdin
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Answer that what the team did is right, which keeps its proof
    Agree { id: String },
    /// Replace the answer that you gave
    Correct {
        id: String,
        /// The new answer; `-` reads it from stdin
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Tell the team to leave the matter alone until you answer
    Hold { id: String },
    /// Close a notice, and tell nobody
    Dismiss { id: String },
    /// Open a dismissed notice again
    Reopen { id: String },
}

pub fn run(context: &Context, Args { action }: Args) -> Result<ExitCode> {
    let Some(action) = action else {
        let project = context.project()?;
        context.show(&notices::list(&project, ())?, |notices| {
            list(notices);
            super::task::report::point(&project);
        });
        return Ok(ExitCode::SUCCESS);
    };
    let project = context.project_as_user()?;
    let (done, heard) = match action {
        Action::Answer { id, text } => (
            "Answered",
            notices::answer(&project, NoticeAnswer { id, text: super::send::message(text)? }),
        ),
        Action::Correct { id, text } => (
            "Corrected",
            notices::correct(&project, NoticeAnswer { id, text: super::send::message(text)? }),
        ),
        Action::Agree { id } => ("Agreed", notices::agree(&project, NoticeId { id })),
        Action::Reopen { id } => ("Reopened", notices::reopen(&project, NoticeId { id })),
        Action::Hold { id } => ("Put on hold", notices::hold(&project, NoticeId { id })),
        Action::Dismiss { id } => ("Dismissed", notices::dismiss(&project, NoticeId { id })),
    };
    context.show(&heard?, |heard| output::line(wording::heard(done, *heard)));
    Ok(ExitCode::SUCCESS)
}

fn list(notices: &[ListedNotice]) {
    for ListedNotice { notice, .. } in notices {
        let status = match notice.status {
            NoticeStatus::Open => style("open").yellow(),
            NoticeStatus::Held => style("held").cyan(),
            NoticeStatus::Answered => style("answered").dim(),
            NoticeStatus::Dismissed => style("dismissed").dim(),
        };
        let (id, from) = (style(wording::inline(&notice.id)).bold(), wording::inline(&notice.from));
        output::line(format_args!(
            "{id} {status} · {from} · {}",
            style(wording::time(notice.ts)).dim()
        ));
        output::line(wording::indented(&notice.text));
        if let Some(answer) = &notice.answer {
            output::line(wording::indented(&format!("Your answer: {answer}")));
        } else if !notice.options.is_empty() {
            output::line(wording::indented(&format!("Options: {}", notice.options.join(" | "))));
        }
        output::line("");
    }
    if notices.is_empty() {
        output::line("The team has left no notices.");
    } else if notices.iter().any(|listed| listed.notice.is_pending()) {
        output::line(
            style("Reply with `autodev notices answer ID TEXT`, `hold ID` or `dismiss ID`.").dim(),
        );
    }
}
