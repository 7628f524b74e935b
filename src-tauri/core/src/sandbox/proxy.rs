//! The only way out of a sandbox that has a domain list.
//!
//! `autodev internal proxy` listens on a socket, and asks this process about each call.
//! Inside, `autodev internal bridge` carries a loopback port to that socket.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;

use super::domains::Domain;
use super::{notices, places};
use crate::config::pin;
use crate::model::{Error, Result};
use crate::store::Store;
use crate::sys::keeper::{Keeper, Kept};
use crate::sys::process;
use crate::sys::sandbox::Walls;

/// A page can name a hundred hosts, and nobody answers a hundred notices.
const NOTICES_PER_JOB: usize = 5;

pub struct Proxy {
    process: Option<Kept>,
}

struct Judge {
    store: Store,
    /// Who calls, as a notice names them.
    caller: String,
    allowed: Vec<Domain>,
    noticed: Vec<Domain>,
}

impl Proxy {
    /// Starts it with its socket in `folder`, and makes it the way out of `walls`.
    pub fn start(
        store: &Store,
        caller: String,
        allowed: Vec<Domain>,
        folder: &Path,
        walls: &mut Walls,
    ) -> Result<Self> {
        let autodev = process::autodev()?;
        let mut command = Command::new(&autodev);
        command.args(["internal", "proxy"]).current_dir(folder);
        // Under a keeper of its own, so that a CLI which is told to end can still finish a call.
        let mut process = Keeper::default().spawn_merged(&command)?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (mut answers, questions) =
            pipes.ok_or(std::io::Error::other("the proxy has no pipes"))?;
        let mut questions = BufReader::new(questions).lines().map_while(std::io::Result::ok);
        if let Some(cause) = Some(questions.next().unwrap_or_default()).filter(|it| it != "ready") {
            let cause = format!("The sandbox's proxy did not start: {cause}");
            return Err(Error::system(cause, "Run `autodev doctor`."));
        }
        lead_through(walls, &autodev, folder, &allowed)?;
        let mut judge = Judge { store: store.clone(), caller, allowed, noticed: Vec::new() };
        std::thread::spawn(move || {
            for question in questions {
                let Some(call) = question.strip_prefix("call ") else { continue };
                let _ = writeln!(answers, "{}", judge.answer(call));
            }
        });
        Ok(Self { process: Some(process) })
    }
}

impl Drop for Proxy {
    /// The next job does not wait for its end: nothing is left inside that could call it.
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.leash().cut();
            std::thread::spawn(move || drop(process));
        }
    }
}

fn lead_through(
    walls: &mut Walls,
    autodev: &Path,
    folder: &Path,
    allowed: &[Domain],
) -> Result<()> {
    // Free here, and so inside too, also on a system that gives the sandbox no loopback of its own.
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
    let local: Vec<_> = allowed.iter().filter_map(Domain::on_loopback).collect();
    let ports = std::iter::once(&port).chain(local.iter().flatten());
    walls.offline = true;
    walls.launcher = vec![autodev.into(), "internal".into(), "bridge".into(), folder.into()];
    walls.launcher.extend(ports.map(|port| port.to_string().into()).chain(["--".into()]));
    let address = format!("http://127.0.0.1:{port}");
    // `localhost` with no port is all of the machine's own, which only the proxy can reach.
    let direct = if local.contains(&None) { "" } else { "localhost,127.0.0.1,::1" };
    let variables = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].map(|name| (name, &*address));
    for (name, value) in variables.into_iter().chain([("NO_PROXY", direct)]) {
        walls.env.extend([name.into(), name.to_lowercase()].map(|it| (it, OsString::from(value))));
    }
    walls.env.push(("NODE_USE_ENV_PROXY".into(), "1".into()));
    Ok(())
}

impl Judge {
    /// `yes`, or what the caller is told.
    fn answer(&mut self, call: &str) -> String {
        let call = call.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?)));
        let named = call.and_then(|(host, port)| Some((host, port, Domain::for_call(host, port)?)));
        let Some((host, port, domain)) = named else {
            return "AutoDev's sandbox refused this call, which names no host.".into();
        };
        let lists = |entry: &str| Domain::parse(entry).is_some_and(|it| it.covers(host, port));
        // The user may have allowed it since the job began.
        let allowed_since = || {
            let settings = pin::pinned(&self.store).settings.sandbox;
            settings.domains().unwrap_or_default().iter().any(|entry| lists(entry))
        };
        if self.allowed.iter().any(|it| it.covers(host, port)) || allowed_since() {
            return "yes".into();
        }
        let mut chatter = crate::provider::TELEMETRY.iter().chain(places::BROWSER_CHATTER);
        if self.noticed.len() < NOTICES_PER_JOB
            && !self.noticed.contains(&domain)
            && !chatter.any(|entry| lists(entry))
        {
            notices::denied(&self.store, &self.caller, &domain);
            self.noticed.push(domain.clone());
        }
        format!(
            "AutoDev's sandbox refused this call: {domain} is not in `sandbox.network`. Only the user can allow it, so go on without it."
        )
    }
}
