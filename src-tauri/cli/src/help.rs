//! The top-level help, with the commands in the order in which a user meets them.

use clap::Command;
use clap::builder::Styles;

/// Each heading, and the commands under it.
#[rustfmt::skip]
const GROUPS: [(&str, &[&str]); 6] = [
    ("Set up", &["demo", "init", "trust", "team", "config", "providers", "doctor", "rehearse"]),
    ("Run", &["run", "send", "start", "pause", "resume", "stop", "new-run"]),
    ("A backlog", &["task", "tasks"]),
    ("Watch and answer", &["status", "thread", "logs", "notices", "approve", "deny", "accept"]),
    ("Review", &["report", "check", "diff", "checkpoints", "checkpoint", "restore", "land", "pr", "sync"]),
    ("For agents", &["mcp", "tool"]),
];
/// The heading of every command that is in no group.
const OTHERS: &str = "More";

pub const EXAMPLES: [(&str, &str); 8] = [
    ("autodev demo", "See a whole run, with no account"),
    ("autodev init", "Set up this repository"),
    ("autodev run \"Make the tests pass\"", "Work on a goal, and watch"),
    ("autodev send - < plan.md", "Write the goal for the night,"),
    ("autodev start --until 07:00", "leave it running,"),
    ("autodev report", "and see what was proved"),
    ("autodev task add --from TODO.md", "Or hand over a whole list,"),
    ("autodev task start --until 07:00", "each task on a branch of its own"),
];

pub const EXIT_CODES: &str = "The exit code is 0 on success, 1 on an error and 2 on wrong usage. \
    `autodev run` exits 3 if the run ends without completing.";

/// The visible commands of `root`, under their headings.
pub fn groups(root: &Command) -> Vec<(&'static str, Vec<&Command>)> {
    let named = |names: &[&str]| names.iter().filter_map(|it| root.find_subcommand(it)).collect();
    let mut groups: Vec<_> =
        GROUPS.iter().map(|(heading, names)| (*heading, named(names))).collect();
    let grouped = |it: &Command| GROUPS.iter().any(|(_, names)| names.contains(&it.get_name()));
    let mut others: Vec<_> = root.get_subcommands().filter(|it| !grouped(it)).collect();
    others.sort_by_key(|command| command.get_name());
    groups.insert(GROUPS.len() - 1, (OTHERS, others));
    for (_, commands) in &mut groups {
        commands.retain(|command| !command.is_hide_set());
    }
    groups.retain(|(_, commands)| !commands.is_empty());
    groups
}

/// `root` with the grouped list and the examples in its help.
pub fn arranged(root: Command) -> Command {
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (heading, commands) in groups(&root) {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for command in commands {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            template += &format!("  {literal}{:<13}{literal:#}{about}\n", command.get_name());
        }
    }
    template +=
        &format!("\n{header}Options:{header:#}\n{{options}}\n\n{header}Examples:{header:#}\n");
    for (example, purpose) in EXAMPLES {
        template += &format!("  {literal}{example:<36}{literal:#}{purpose}\n");
    }
    root.help_template(template + "\n`autodev help COMMAND` says more about each.")
}
