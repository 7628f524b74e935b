//! `serve.json`, which describes the running phone server, and `pairing.json`, which keeps its
//! token while it is stopped. The server runs for as long as `serve.json` holds a token.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::Result;
use crate::store::Machine;
use crate::store::io::document::{self, MachineDocument};
use crate::sys::disk;
use crate::sys::lock::Lock;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Descriptor {
    /// What a phone opens: the tunnel's address while that is up, else `direct_url`.
    pub url: String,
    pub port: u16,
    pub token: String,
    /// For people and scripts. AutoDev never signals it.
    pub pid: u32,
    pub direct_url: String,
    pub lan: bool,
    pub tunnel: Tunnel,
    /// What the server did instead of what was asked.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Tunnel {
    #[default]
    Off,
    Opening,
    Up {
        url: String,
    },
    /// It failed or dropped, and is being tried again.
    Down {
        cause: String,
    },
}

impl MachineDocument for Descriptor {
    const NAME: &str = "serve.json";
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Parked {
    token: String,
}

impl MachineDocument for Parked {
    const NAME: &str = "pairing.json";
}

impl Descriptor {
    /// The page of one project, without the token.
    pub fn page_of(&self, project: &str) -> String {
        let query: String = form_urlencoded::byte_serialize(project.as_bytes()).collect();
        format!("{}/?project={query}", self.url)
    }
}

impl Machine {
    pub fn server_lives(&self) -> bool {
        Lock::is_held(&self.file("serve.lock"))
    }

    /// The descriptor of the running server; a stale one is nothing.
    pub fn server(&self) -> Option<Descriptor> {
        if self.server_lives() { self.descriptor() } else { None }
    }

    pub fn descriptor(&self) -> Option<Descriptor> {
        Some(self.read::<Descriptor>()).filter(|descriptor| !descriptor.token.is_empty())
    }

    /// Takes the lock that makes a process the machine's one server, and drops a stale descriptor.
    pub fn claim_server(&self) -> Result<Option<Lock>> {
        let claim = Lock::within(&self.lock_file("serve")?, Duration::from_secs(1))?;
        if claim.is_some() {
            disk::remove_file(&self.file(Descriptor::NAME))?;
        }
        Ok(claim)
    }

    /// Keeps a stale descriptor from passing for that of a server which is about to start.
    pub fn drop_stale_descriptor(&self) -> Result<()> {
        self.claim_server().map(drop)
    }

    /// Writes the descriptor, with the token of the last server that was stopped in good order.
    pub fn announce_server(&self, descriptor: Descriptor) -> Result<()> {
        let _lock = self.lock()?;
        let parked = Some(self.try_read::<Parked>()?.token).filter(|token| !token.is_empty());
        let descriptor = Descriptor { token: parked.unwrap_or_else(new_token), ..descriptor };
        document::update(&self.file(Descriptor::NAME), |stored| *stored = descriptor)?;
        Ok(disk::remove_file(&self.file(Parked::NAME))?)
    }

    /// Changes the descriptor, unless it has been withdrawn.
    pub fn amend_server(&self, change: impl FnOnce(&mut Descriptor)) -> Result<()> {
        let _lock = self.lock()?;
        if self.descriptor().is_some() {
            document::update(&self.file(Descriptor::NAME), change)?;
        }
        Ok(())
    }

    /// Removes the descriptor, which ends the server, and keeps the phones paired.
    pub fn withdraw_server(&self) -> Result<()> {
        let _lock = self.lock()?;
        let parked = self.descriptor().map(|Descriptor { token, .. }| {
            document::update(&self.file(Parked::NAME), |parked: &mut Parked| parked.token = token)
        });
        // Even on a full disk, the server must end.
        disk::remove_file(&self.file(Descriptor::NAME))?;
        parked.transpose().map(drop)
    }

    /// Unpairs every phone, whether or not a server runs.
    pub fn rotate_token(&self) -> Result<()> {
        let _lock = self.lock()?;
        disk::remove_file(&self.file(Parked::NAME))?;
        if self.descriptor().is_some() {
            let rotate = |descriptor: &mut Descriptor| descriptor.token = new_token();
            document::update(&self.file(Descriptor::NAME), rotate)?;
        }
        Ok(())
    }

    /// The log of a server that was started outside any project.
    pub fn server_log(&self) -> Result<PathBuf> {
        self.ensure_dir()?;
        disk::ensure_private_dir(&self.file("logs"))?;
        Ok(self.file("logs").join("serve.log"))
    }
}

/// 244 bits from the system's generator.
fn new_token() -> String {
    [(); 2].map(|()| uuid::Uuid::new_v4().simple().to_string()).concat()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn the_frozen_samples_load() {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/v1/machine");
        let machine = Machine::at(samples);
        let descriptor = machine.descriptor().unwrap();
        assert_eq!((descriptor.port, descriptor.pid, descriptor.lan), (4717, 4242, false));
        assert_eq!(descriptor.tunnel, Tunnel::Up { url: descriptor.url.clone() });
        assert_eq!(machine.read::<Parked>().token, descriptor.token);
        assert_eq!(machine.server(), None, "no server holds the lock");
        assert_eq!(
            descriptor.page_of("/a b&c#d"),
            "https://sample.trycloudflare.com/?project=%2Fa+b%26c%23d"
        );
    }
}
