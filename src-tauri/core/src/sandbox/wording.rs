//! What the sandbox does, in words: for an agent, for the trust prompt and for the report.

use crate::model::text::{self, counted};
use crate::model::{Access, Confined, SandboxSettings, Tally, Totals};

fn listed(items: &[String]) -> String {
    let all: Vec<_> = items.iter().map(|item| text::code(item)).collect();
    text::abridged(&all.join(", "), 4096, "the rest is in .autodev/config.json")
}

/// A section of the prompt, which is empty where nothing is confined.
pub fn for_agent(settings: &SandboxSettings, access: Access) -> String {
    if !settings.is_on() {
        return String::new();
    }
    let mut lines = vec![match access {
        Access::Write => "You can write the project and package caches. `/tmp` and your home folder are emptied after your turn. The proof has caches of its own, so an edit to a cached package proves nothing.",
        Access::Read => "Nothing that you write to the project lasts. `/tmp` is yours until your turn ends.",
    }
    .to_owned()];
    if !settings.writable.is_empty() {
        lines.push(format!("You can also write {}.", listed(&settings.writable)));
    }
    lines.push("`.git`, `.autodev/`, the agent CLIs' settings and the rest of the machine are read-only. AutoDev commits your changes for you.".into());
    lines.push("The user's home folder is hidden but for their toolchains, as are their keys, tokens, desktop, Docker and other processes.".into());
    lines.extend(settings.domains().map(|domains| {
        let more = if domains.is_empty() { String::new() } else { format!(", {}", listed(domains)) };
        format!("The network reaches only package registries{more} and servers that you start on localhost. Any other host gets a 403 from the proxy, and the user is asked to allow it.")
    }));
    lines.push("So \"Read-only file system\", \"Permission denied\" or a missing file there is the sandbox, and no fault to fix or get round. For a command that must run outside, call `request_gate`.".into());
    lines.iter().map(|line| format!("- {line}\n")).collect()
}

/// A sentence on each thing that the settings confine or open up.
pub fn for_user(settings: &SandboxSettings) -> Vec<String> {
    if !settings.is_on() {
        return vec!["Off: agents and checks can read and write all that you can.".into()];
    }
    let mut lines = vec![
        "On: agents, checks and setup write only the project and caches of their own. Your home folder is hidden, but for your toolchains. Commands that you approve run outside.".to_owned(),
    ];
    for (what, items) in [
        ("Also writable", &settings.writable),
        ("Readable after all", &settings.readable),
        ("Variables passed on", &settings.variables),
    ] {
        // Each in full: no entry may hide behind a long one.
        lines.extend(items.iter().map(|item| format!("{what}: {item}")));
    }
    match settings.domains() {
        None => lines.push("The network is open, and can carry the project out.".into()),
        Some(domains) => {
            lines.push(
                "The network reaches only each CLI's vendor, the package registries and your mirrors.".into(),
            );
            lines.extend(domains.iter().map(|domain| format!("Also reachable: {domain}")));
        }
    }
    lines
}

/// What confined the run, which a user may change in the middle. `None` until something has run.
pub fn for_report(Totals { sandbox, turns, .. }: &Totals) -> Option<String> {
    let Tally { confined, gates, .. } = *sandbox;
    // Release 9a89d18 counted none of its turns here, and confined none.
    let free = sandbox.free.max(turns.saturating_sub(confined));
    let Some(Confined { by, open_network }) = &sandbox.loosest else {
        return (free > 0).then(|| "No sandbox confined this run.".into());
    };
    let network = if *open_network { "an open network" } else { "a list of domains" };
    let which = match free {
        0 => "Every turn and check was".to_owned(),
        _ => format!("Only {confined} of {} turns and checks were", confined + free),
    };
    let gates = match gates {
        0 => String::new(),
        _ => format!(" {} ran outside.", counted(gates, "approved command")),
    };
    Some(format!("{which} confined by {by}, with {network}.{gates}"))
}
