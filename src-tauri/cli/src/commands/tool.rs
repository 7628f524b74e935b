//! `autodev tool`: one of the agents' tools, for an agent without MCP.

use std::io::Read;
use std::process::ExitCode;

use autodev_core::model::limits;
use autodev_core::{Error, Result, tools};

use crate::output;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  \"$AUTODEV_BIN\" tool post '{\"text\": \"Add the parser\", \"next\": \"tester\"}'"
)]
pub struct Args {
    /// post, propose_done, give_up, verdict, request_gate, propose_team, wait, remember, revise, forget,
    /// notice or read_thread
    name: String,
    /// The arguments, as a JSON object; `-` reads it from stdin
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
}

pub fn run(Args { name, mut arguments }: Args) -> Result<ExitCode> {
    if arguments == "-" {
        // Room for the longest text with every character escaped.
        let most = 8 * limits::MESSAGE_BYTES;
        arguments = std::io::read_to_string(std::io::stdin().take(most as u64))?;
        if arguments.len() == most {
            autodev_core::api::send::check_length(most)?;
        }
    }
    let arguments = serde_json::from_str(&arguments).map_err(|cause| {
        Error::invalid(
            format!("The arguments are no JSON object: {cause}."),
            "Write them like {\"text\": \"…\"}.",
        )
    })?;
    output::line(output::plain(&tools::call(&name, arguments)?));
    Ok(ExitCode::SUCCESS)
}
