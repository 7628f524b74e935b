//! What a turn needs in order to reach the tools.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::model::Result;
use crate::provider::MCP_JSON;
use crate::store::{LockedStore, Store};
use crate::sys::{disk, process};

/// The variables that tell an agent whose turn it is, and where its tools are.
pub(crate) fn identity(
    store: &Store,
    participant: &str,
    turn: &str,
) -> Result<Vec<(String, OsString)>> {
    let own = [
        ("AUTODEV_PROJECT", store.root().into()),
        ("AUTODEV_PARTICIPANT", participant.into()),
        ("AUTODEV_TURN", turn.into()),
        ("AUTODEV_BIN", process::autodev()?.into()),
    ];
    let passed_on = ["AUTODEV_HOME", "AUTODEV_SPLIT_STATE"].into_iter();
    let passed_on = passed_on.filter_map(|name| Some((name, std::env::var_os(name)?)));
    Ok(own.into_iter().chain(passed_on).map(|(name, value)| (name.to_owned(), value)).collect())
}

/// Makes sure of `mcp.json`, and gives its path.
pub(crate) fn write_config(locked: &LockedStore) -> Result<PathBuf> {
    let path = locked.repo_file("mcp.json")?;
    // Anything else in it could be a server that an agent or a clone put there.
    if disk::read_text(&path)?.as_deref() != Some(MCP_JSON) {
        disk::write(&path, MCP_JSON.as_bytes())?;
    }
    Ok(path)
}
