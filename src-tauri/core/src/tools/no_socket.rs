//! Where there are no Unix sockets there is no sandbox either, and the tools write the state themselves.

use std::ffi::OsString;
use std::path::Path;

use crate::model::Result;
use crate::store::Store;

pub(crate) struct Server;

impl Server {
    pub fn start(_: &Store, _participant: &str, _turn: &str) -> Result<Self> {
        Ok(Self)
    }

    pub fn folder(&self) -> Option<&Path> {
        None
    }

    pub fn env(&self) -> Vec<(String, OsString)> {
        Vec::new()
    }
}
