//! Where a run stands, in words.

use autodev_core::api::Project;
use autodev_core::api::status::{JobKind, RunStatus};
use autodev_core::model::{Access, Action, Halt, Status, text};
use chrono::Utc;
use console::style;

use crate::output::{self, plain};
use crate::wording::{self, inline};

/// The status, its cause, and whatever the user can do about it.
pub fn summary(status: &RunStatus) -> String {
    let mut lines = vec![format!("{}: {}", inline(&status.name), wording::status(status.status))];
    if let Some(until) = status.until
        && status.status.is_active()
    {
        lines[0] += &format!(" until {}", text::clock_time(until, Utc::now()));
    }
    // Whoever works by tasks needs no goal, and no advice on how to begin a run.
    if status.status == Status::Idle && status.backlog.is_some() && !status.has_goal {
        return lines.concat();
    }
    // The reason's message has advice too, which is as stale as its cause once that has gone.
    let holds =
        status.reason.as_ref().filter(|reason| status.cause.as_ref() == Some(&reason.cause));
    lines.extend(holds.map(|reason| &reason.message).or(status.cause.as_ref()).map(|it| plain(it)));
    lines.extend(halting(status).map(str::to_owned));
    if !status.queued.is_empty() && !status.daemon.alive {
        lines.push("Your message is queued until the run goes on.".to_owned());
    }
    if let Some(gate) = &status.gate {
        lines.push(format!(
            "\n{} asks for approval:\n{}",
            inline(&gate.from),
            wording::indented(&gate.summary)
        ));
        if let Some(command) = &gate.command {
            lines.push(format!("Approving runs:\n{}", style(wording::indented(command)).bold()));
        }
    }
    if let Some(proposal) = &status.proposal {
        let (from, reason) = (inline(&proposal.from), wording::indented(&proposal.reason));
        lines.push(format!("\n{from} proposes a change of team:\n{reason}"));
        for member in &proposal.add {
            let provider =
                member.provider.as_deref().map(|it| format!(" on {it}")).unwrap_or_default();
            let duty = if member.auditor { "an auditor" } else { "no auditor" };
            let access = if member.access == Access::Read { "read-only" } else { "may edit files" };
            lines.push(format!(
                "Add {} ({duty}, {access}):\n{}",
                inline(&(member.id.clone() + &provider)),
                wording::indented(&member.role)
            ));
        }
        lines.extend(proposal.remove.iter().map(|id| format!("Remove {}.", inline(id))));
    }

    if status.open_notices > 0 {
        let notices = text::counted(status.open_notices, "open notice");
        lines.push(format!("The team left {notices}: `autodev notices`."));
    }
    if let Some(at) = status.suspend_at {
        let at = wording::time(at);
        lines.push(format!("The machine suspends at {at}, unless you run `autodev stop`."));
    }
    if !status.status.is_active() {
        lines.extend(commands(&status.actions));
    }
    lines.join("\n")
}

/// A line for each action: its command, and what it does.
fn commands(actions: &[Action]) -> Vec<String> {
    let width = actions.iter().map(|action| action.command().chars().count()).max().unwrap_or(0);
    let line =
        |action: &Action| format!("  {:width$}  {}", action.command(), style(&action.label).dim());
    actions.iter().map(line).collect()
}

/// The figures of the run against their limits, a row each.
pub fn details(status: &RunStatus) -> String {
    let (limits, spend) = (&status.limits, &status.spend);
    let of = |used: String, limit: Option<String>| match limit {
        Some(limit) => format!("{used} {}", style(format!("of {limit}")).dim()),
        None => used,
    };
    let mut cost = of(wording::cost(spend), limits.max_cost_usd.map(text::dollars));
    if spend.unpriced_turns > 0 {
        let assumed = match spend.assumed_usd > 0.0 {
            true => format!(", counted as {}", text::dollars(spend.assumed_usd)),
            false => String::new(),
        };
        let turns = text::counted(spend.unpriced_turns, "turn");
        cost += &format!(" ({turns} reported no cost{assumed})");
    }
    let covered = format!("{} by a subscription", text::dollars(spend.covered_usd));
    let runtime = limits.max_runtime_minutes.map(|minutes| text::duration(minutes * 60.0));
    let since =
        status.job.as_ref().map(|job| (Utc::now() - job.started_at).as_seconds_f64().max(0.0));
    let since = since.map(|seconds| format!(" ({})", text::duration(seconds))).unwrap_or_default();
    let daemon = match (status.daemon.alive, status.daemon.pid) {
        (true, Some(pid)) => format!("alive, pid {pid}"),
        (true, None) => "alive".to_owned(),
        (false, _) => "not running".to_owned(),
    };
    let has_next_turn = status.job.is_none() && status.status != Status::Completed;
    let rows = [
        ("Now", doing(status).map(|doing| doing + &since)),
        ("Next", if has_next_turn { status.turn.as_deref().map(inline) } else { None }),
        (
            "Queued",
            Some(status.queued.len()).filter(|n| *n > 0).map(|n| text::counted(n, "message")),
        ),
        ("Turns", Some(of(status.turns.to_string(), limits.max_turns.map(|it| it.to_string())))),
        ("Spend", Some(cost)),
        ("Covered", (spend.covered_usd > 0.0).then_some(covered)),
        ("Tokens", Some(of(tokens(spend.tokens()), limits.max_tokens.map(tokens)))),
        ("Runtime", Some(of(text::duration(status.runtime_seconds), runtime))),
        ("Daemon", Some(daemon)),
        ("State", Some(inline(&status.state_dir))),
    ];
    let row = |(label, value): (&str, Option<String>)| {
        Some(format!("{:<9}{}", style(label).dim(), value?))
    };
    rows.into_iter().filter_map(row).collect::<Vec<_>>().join("\n")
}

/// What the run has used, in one line.
pub fn tally(status: &RunStatus) -> String {
    format!(
        "{} in {}; cost: {}. `autodev report` has the evidence.",
        text::counted(status.turns, "turn"),
        text::duration(status.runtime_seconds),
        wording::cost(&status.spend)
    )
}

/// What is being done at this moment, in one line.
pub fn doing(status: &RunStatus) -> Option<String> {
    let Some(job) = &status.job else {
        let until = status.waiting_until?;
        return status
            .status
            .is_active()
            .then(|| format!("waiting until {}", wording::time(until)));
    };
    let participant = job.participant.as_deref().unwrap_or_default();
    let who = match job.provider.as_deref().filter(|provider| *provider != participant) {
        Some(provider) => format!("{participant} ({provider})"),
        None => participant.to_owned(),
    };
    let work = match job.kind {
        JobKind::Checkpoint => "taking a checkpoint".to_owned(),
        JobKind::Turn => format!("{who} is working"),
        JobKind::Audit => format!("{who} is auditing"),
        JobKind::Check => "running the checks".to_owned(),
        JobKind::Gate => "running the approved command".to_owned(),
    };
    Some(inline(&match &job.activity {
        Some(activity) => format!("{work}: {}", activity.text),
        None => work,
    }))
}

pub fn halting(status: &RunStatus) -> Option<&'static str> {
    status.status.is_active().then_some(match status.halt? {
        Halt::Pause => "It pauses when this turn ends.",
        Halt::Stop => "It is stopping.",
    })
}

/// "950", "12.3k", "200M".
fn tokens(count: u64) -> String {
    let scaled = |unit: f64| (count as f64 / unit * 10.0).round() / 10.0;
    match count {
        ..1_000 => count.to_string(),
        1_000..999_950 => format!("{}k", scaled(1e3)),
        _ => format!("{}M", scaled(1e6)),
    }
}

/// Prints the warnings that opening the project has not printed already.
pub fn warn(project: &Project, status: &RunStatus) {
    let new = status.warnings.iter().filter(|it| !project.migration().warnings.contains(it));
    new.for_each(|warning| output::warning(warning));
}
