//! `autodev send`.

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::send::{self, SendRequest};
use autodev_core::api::{attachments, backlog, forge};
use autodev_core::model::{done_when, limits};

use crate::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// The message; `-` reads it from stdin
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag, required_unless_present_any = ["issue", "done_when"])]
    text: Option<String>,
    /// Make this issue the goal, as it stands now
    #[arg(long, value_name = "N|URL")]
    issue: Option<String>,
    /// A criterion, which the proof must show; may be given several times
    #[arg(long, value_name = "TEXT")]
    done_when: Vec<String>,
    /// Give the next turn to this participant
    #[arg(long, value_name = "ID")]
    to: Option<String>,
    /// End the open turn, and resume it with this message
    #[arg(long)]
    now: bool,
    /// Attach a PNG, JPEG, GIF or WebP image; may be given several times
    #[arg(long, value_name = "IMAGE")]
    attach: Vec<PathBuf>,
}

#[derive(serde::Serialize)]
struct Shown {
    #[serde(flatten)]
    sent: autodev_core::api::control::Delivery,
    #[serde(skip_serializing_if = "Option::is_none")]
    issue: Option<forge::IssueSnapshot>,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let Args { text, issue, done_when, to, now, attach } = args;
    let project = context.project_as_user()?;
    let read = |named: String| forge::snapshot(&super::pr::project(context)?, &named);
    let issue = issue.map(read).transpose()?;
    let parts = issue.iter().map(|issue| issue.text.clone()).chain(text.map(message).transpose()?);
    let text = done_when::added(&parts.collect::<Vec<_>>().join("\n\n"), &done_when);
    let stored = attach.iter().map(|image| Ok(attachments::add_file(&project, image)?.path));
    let attachments = stored.collect::<Result<_>>()?;
    let request = SendRequest { text, to, now, attachments };
    let sent = send::send(&project, request)?;
    context.show(&Shown { sent, issue }, |Shown { sent, issue }| {
        issue.iter().for_each(super::pr::print_issue);
        output::line(match sent.delivered {
            true => "Added to the goal, and sent to the team.",
            false if backlog::task_id(&project).is_some() => {
                "Added to the task, which is queued. `autodev task start` runs what is queued."
            }
            false => "Added to the goal, and queued: no run is going. `autodev start` delivers it.",
        });
    });
    Ok(ExitCode::SUCCESS)
}

/// The text that an argument stands for: itself, or all of stdin for `-`.
pub fn message(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(limits::MESSAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    send::check_length(bytes.len())?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A message may open with a bullet, but a misspelt flag must not end up in the goal.
pub fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_flag = text.len() > 1 && text.starts_with('-') && !text.contains(char::is_whitespace);
    if is_flag { Err("there is no such flag") } else { Ok(text.to_owned()) }
}
