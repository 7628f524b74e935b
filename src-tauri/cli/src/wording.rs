//! How posts, events and a run's figures read in a terminal.

use autodev_core::model::{AUTODEV, Event, Level, Post, PostKind, Spend, Status, Timestamp, USER};
use chrono::Local;
use console::{Style, style};

use crate::output::plain;

/// A heading and the text below it, indented so that no text can pass for another post.
pub fn post(post: &Post) -> String {
    let mut heading = format!("{} {}", style(time(post.ts)).dim(), name(&post.from));
    if let Some(next) = &post.next {
        heading += &format!(" {} {}", style("→").dim(), name(next));
    }
    let tag = match post.kind {
        PostKind::Message => None,
        PostKind::Claim => Some(style("claims done").cyan()),
        PostKind::ChecksPassed => Some(style("checks passed").green()),
        PostKind::ChecksFailed => Some(style("checks failed").red()),
        PostKind::Accepted => Some(style("accepts").green()),
        PostKind::Rejected => Some(style("rejects").red()),
        PostKind::Gate => Some(style("gate").yellow()),
        PostKind::Proposal => Some(style("change of team").yellow()),
        PostKind::Wait => Some(style("waits").dim()),
    };
    if let Some(tag) = tag {
        heading += &format!(" {} {tag}", style("·").dim());
    }
    format!("{heading}\n{}\n", indented(&post.text))
}

/// The event's line in `daemon.log`, coloured by its level.
pub fn event(event: &Event) -> String {
    let line = plain(&event.log_line());
    let (ts, rest) = line.split_once(' ').unwrap_or_default();
    format!("{} {}", style(ts).dim(), level_style(event.level).apply_to(rest))
}

/// An event as it reads between posts.
pub fn news(event: &Event) -> String {
    let message = level_style(event.level).apply_to(inline(&event.message));
    let label = if event.kind == "notice.raised" { "Notice: " } else { "" };
    format!("{} {}{message}\n", style(time(event.ts)).dim(), style(label).yellow())
}

pub fn status(status: Status) -> String {
    let style = match status {
        Status::Running | Status::Completed => Style::new().green(),
        Status::Waiting => Style::new().cyan(),
        Status::Paused | Status::AwaitingUser | Status::Gated => Style::new().yellow(),
        Status::Crashed | Status::Interrupted => Style::new().red(),
        Status::Idle | Status::Stopped => Style::new(),
    };
    style.bold().apply_to(status.label()).to_string()
}

fn level_style(level: Level) -> Style {
    match level {
        Level::Info => Style::new(),
        Level::Warn => Style::new().yellow(),
        Level::Error => Style::new().red(),
    }
}

pub fn indented(text: &str) -> String {
    let text = plain(text);
    let lines = text.trim_end().lines().map(|line| format!("  {line}").trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

/// `text` as a part of one line.
pub fn inline(text: &str) -> String {
    plain(text).replace(['\n', '\t'], " ")
}

/// On the user's clock, with the day unless it is today.
pub fn time(ts: Timestamp) -> String {
    let local = ts.with_timezone(&Local);
    let today = local.date_naive() == Local::now().date_naive();
    local.format(if today { "%H:%M:%S" } else { "%Y-%m-%d %H:%M:%S" }).to_string()
}

/// An author, in a colour that stays theirs.
fn name(id: &str) -> String {
    let bold = Style::new().bold();
    let style = match id {
        USER => bold,
        AUTODEV => bold.dim(),
        _ => match id.bytes().map(usize::from).sum::<usize>() % 3 {
            0 => bold.magenta(),
            1 => bold.cyan(),
            _ => bold.blue(),
        },
    };
    style.apply_to(inline(id)).to_string()
}

pub fn mark(good: bool) -> console::StyledObject<&'static str> {
    if good { style("✓").green() } else { style("✗").red() }
}

/// What was `done`, and whether it has reached a daemon.
pub fn heard(done: &str, heard: autodev_core::api::control::Delivery) -> String {
    match heard.delivered {
        true => format!("{done}."),
        false => format!("{done}, and queued: no run is going. `autodev start` delivers it."),
    }
}

pub fn cost(spend: &Spend) -> String {
    spend.describe_cost()
}
