//! Words what an agent is doing, the same for every vendor.

use std::path::Path;

use super::dialogue::Step;

pub enum Doing<'a> {
    Reading(&'a str),
    Editing(&'a str),
    Running(&'a str),
    Searching(&'a str),
    Fetching(&'a str),
    /// Any other tool, by its name.
    Using(&'a str),
    Thinking,
    Saying(&'a str),
    Retrying(&'a str),
}

const OUR_TOOLS: [(&str, &str); 11] = [
    ("post", "Posting to the thread"),
    ("propose_done", "Proposing that the work is done"),
    ("verdict", "Giving a verdict"),
    ("request_gate", "Asking for your approval"),
    ("propose_team", "Proposing a change of team"),
    ("wait", "Asking to wait"),
    ("remember", "Adding to the memory"),
    ("revise", "Revising the memory"),
    ("forget", "Removing from the memory"),
    ("notice", "Leaving you a notice"),
    ("read_thread", "Reading the thread"),
];

impl Doing<'_> {
    pub fn step(self, root: &Path) -> Step {
        let relative =
            |path| Path::new(path).strip_prefix(root).unwrap_or(Path::new(path)).display();
        Step::activity(&match self {
            Self::Reading(path) => format!("Reading {}", relative(path)),
            Self::Editing(path) => format!("Editing {}", relative(path)),
            Self::Running(command) => format!("Running {}", command.trim()),
            Self::Searching(pattern) => format!("Searching for {pattern}"),
            Self::Fetching(url) => format!("Fetching {url}"),
            Self::Using(tool) => our_tool(tool).map_or_else(|| format!("Using {tool}"), Into::into),
            Self::Thinking => "Thinking".into(),
            Self::Saying(text) => text.into(),
            Self::Retrying(cause) => format!("Retrying: {cause}"),
        })
    }
}

/// The wording for one of AutoDev's tools, under whichever prefix a CLI gives it.
pub fn our_tool(name: &str) -> Option<&'static str> {
    let tool = tool_of(super::mcp::OURS, name).unwrap_or(name);
    OUR_TOOLS.iter().find(|(ours, _)| *ours == tool).map(|(_, wording)| *wording)
}

/// The tool's own name, if `name` is a CLI's name for a tool of `server`.
pub fn tool_of<'a>(server: &str, name: &'a str) -> Option<&'a str> {
    const JOINS: [char; 5] = ['_', '-', '.', '/', ':'];
    let name = name.strip_prefix("mcp").unwrap_or(name).trim_start_matches(JOINS);
    Some(name.strip_prefix(server)?.strip_prefix(JOINS)?.trim_start_matches(JOINS))
}
