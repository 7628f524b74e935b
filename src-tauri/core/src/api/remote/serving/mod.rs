//! All of the phone server that is not HTTP: its lock, its descriptor, its log and its tunnel.

mod tunnel;

use std::path::PathBuf;

use crate::api::Project;
use crate::model::{Event, Level, Result};
pub use crate::store::machine::serve::Descriptor;
use crate::store::machine::serve::Tunnel;
use crate::store::machine::workspaces::Index;
use crate::store::{Machine, Store};
use crate::sys::disk::{self, Durability};
use crate::sys::lock::Lock;
use crate::sys::{clock, process};
pub use tunnel::OpenTunnel;

/// Where the server's events go: to `serve.log`, and to the project that it was started in.
#[derive(Clone)]
pub struct Journal {
    machine: Machine,
    store: Option<Store>,
}

impl Journal {
    pub fn new(project: Option<&Project>) -> Result<Self> {
        let project = project.filter(|project| project.require_project().is_ok());
        Ok(Self { machine: Machine::locate()?, store: project.map(|it| it.store.clone()) })
    }

    /// Opened anew for each line, since `new-run` moves it away.
    pub(crate) fn log_file(&self) -> Result<PathBuf> {
        let of_project = self.store.as_ref().map(|store| store.log_file("serve.log"));
        of_project.unwrap_or_else(|| self.machine.server_log())
    }

    pub fn note(&self, level: Level, kind: &str, message: &str) {
        let line = Event::new(clock::now(), level, kind, message).log_line() + "\n";
        let append = |log: PathBuf| Ok(disk::append(&log, line.as_bytes(), Durability::Unsynced)?);
        if let Err(error) = self.log_file().and_then(append) {
            tracing::warn!("{kind}: {message} ({error})");
        }
        self.store.iter().for_each(|store| store.note(level, kind, message));
    }
}

/// The right to be the machine's one server, for as long as it is kept.
pub struct Serving {
    journal: Journal,
    _lock: Lock,
}

impl Serving {
    /// `None` if another server runs.
    pub fn claim(project: Option<&Project>) -> Result<Option<Self>> {
        let journal = Journal::new(project)?;
        Ok(journal.machine.claim_server()?.map(|_lock| Self { journal, _lock }))
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Writes `serve.json`, adding the token and the pid. A signal to end withdraws it.
    pub fn announce(&self, descriptor: Descriptor) -> Result<()> {
        let machine = self.journal.machine.clone();
        process::on_termination(move || drop(machine.withdraw_server()))?;
        let url = descriptor.direct_url.clone();
        self.journal.note(Level::Info, "serve.started", &format!("The phone server is at {url}."));
        self.journal.machine.announce_server(Descriptor {
            url,
            pid: std::process::id(),
            ..descriptor
        })
    }

    /// `serve.json` as it is now, so that a rotation counts at once. `None` tells the server to end.
    pub fn descriptor(&self) -> Option<Descriptor> {
        self.journal.machine.descriptor()
    }

    /// Every listed project, for watching. None of them is opened.
    pub fn workspaces(&self) -> Vec<Project> {
        let machine = &self.journal.machine;
        let listed = machine.read::<Index>().workspaces.into_iter().map(|listing| listing.path);
        let at = |path| Project { store: Store::at(path, machine.clone()).wherever_the_run_is() };
        listed.filter(|path| path.is_absolute()).map(at).collect()
    }

    /// Keeps a tunnel to `port` open until the result is dropped.
    pub fn open_tunnel(&self, port: u16) -> OpenTunnel {
        OpenTunnel::to(port, self.journal.clone())
    }

    pub fn withdraw(&self) -> Result<()> {
        self.journal.note(Level::Info, "serve.stopped", "The phone server has stopped.");
        self.journal.machine.withdraw_server()
    }
}

impl Descriptor {
    fn set_tunnel(&mut self, tunnel: Tunnel) {
        self.url = match &tunnel {
            Tunnel::Up { url } => url.clone(),
            _ => self.direct_url.clone(),
        };
        self.tunnel = tunnel;
    }
}
