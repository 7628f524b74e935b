//! The only way out of a sandbox that has a domain list.
//!
//! `autodev internal proxy` listens on a socket, and asks this process about each call.
//! Inside, `autodev internal bridge` carries a loopback port to that socket. Many jobs call nobody,
//! so the proxy starts only when the bridge rings for it on a second socket.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::domains::Domain;
use super::notices::Asker;
use super::places;
use crate::config::pin;
use crate::model::{Error, Level, Need, Result};
use crate::sys::bell::Bell;
use crate::sys::keeper::Keeper;
use crate::sys::process;
use crate::sys::sandbox::Walls;

pub struct Proxy {
    pub route: Route,
    /// Its own, so that a CLI which is told to end can still finish a call.
    keeper: Keeper,
    _bell: Bell,
}

/// How a program inside finds the proxy.
pub struct Route {
    pub port: u16,
    /// `localhost` is listed with no port. That is all of the machine's own, which only the proxy reaches.
    pub takes_loopback: bool,
}

struct Judge {
    asker: Asker,
    allowed: Vec<Domain>,
}

impl Proxy {
    /// Readies it with its sockets in `folder`, and makes it the way out of `walls`.
    pub fn start(
        asker: Asker,
        allowed: Vec<Domain>,
        folder: &Path,
        walls: &mut Walls,
    ) -> Result<Self> {
        std::fs::create_dir(folder)?;
        let route = lead_through(walls, folder, &allowed)?;
        let keeper = Keeper::default();
        let (own, place) = (keeper.clone(), folder.to_owned());
        let bell = Bell::at(&folder.join("bell"), move || {
            let store = asker.store.clone();
            if let Err(error) = serve(&own, place, Judge { asker, allowed }) {
                store.note(Level::Warn, "step.error", error.to_string());
            }
        })?;
        Ok(Self { route, keeper, _bell: bell })
    }
}

impl Drop for Proxy {
    /// The next job does not wait for its end: nothing is left inside that could call it.
    fn drop(&mut self) {
        self.keeper.cut();
    }
}

/// Returns once the proxy listens.
fn serve(keeper: &Keeper, folder: PathBuf, judge: Judge) -> Result<()> {
    let mut command = Command::new(process::autodev()?);
    command.args(["internal", "proxy"]).current_dir(folder);
    let mut process = keeper.spawn_merged(&command)?;
    let pipes = process.stdin.take().zip(process.stdout.take());
    let (mut answers, questions) = pipes.ok_or(std::io::Error::other("the proxy has no pipes"))?;
    let mut questions = BufReader::new(questions).lines().map_while(std::io::Result::ok);
    let first = questions.next().unwrap_or_default();
    if first != "ready" && !keeper.is_cut() {
        let cause = format!("The sandbox's proxy did not start: {first}");
        return Err(Error::system(cause, "Run `autodev doctor`."));
    }
    std::thread::spawn(move || {
        for question in questions {
            let Some(call) = question.strip_prefix("call ") else { continue };
            let _ = writeln!(answers, "{}", judge.answer(call));
        }
        drop(process);
    });
    Ok(())
}

fn lead_through(walls: &mut Walls, folder: &Path, allowed: &[Domain]) -> Result<Route> {
    // Free here, and so inside too, also on a system that gives the sandbox no loopback of its own.
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
    let local: Vec<_> = allowed.iter().filter_map(Domain::on_loopback).collect();
    let ports = std::iter::once(&port).chain(local.iter().flatten());
    walls.offline = true;
    let autodev = process::autodev()?;
    walls.launcher = vec![autodev.into(), "internal".into(), "bridge".into(), folder.into()];
    walls.launcher.extend(ports.map(|port| port.to_string().into()).chain(["--".into()]));
    Ok(Route { port, takes_loopback: local.contains(&None) })
}

impl Judge {
    /// `yes`, or what the caller is told.
    fn answer(&self, call: &str) -> String {
        let call = call.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?)));
        let named = call.and_then(|(host, port)| Some((host, port, Domain::for_call(host, port)?)));
        let Some((host, port, domain)) = named else {
            return "AutoDev's sandbox refused this call, which names no host.".into();
        };
        let lists = |entry: &str| Domain::parse(entry).is_some_and(|it| it.covers(host, port));
        // The user may have allowed it since the job began.
        let allowed_since = || {
            let settings = pin::pinned(&self.asker.store).settings.sandbox;
            settings.domains().unwrap_or_default().iter().any(|entry| lists(entry))
        };
        if self.allowed.iter().any(|it| it.covers(host, port)) || allowed_since() {
            return "yes".into();
        }
        let mut chatter = crate::provider::TELEMETRY.iter().chain(places::BROWSER_CHATTER);
        if !chatter.any(|entry| lists(entry)) {
            self.asker.ask(Need::host(domain.to_string()));
        }
        format!(
            "AutoDev's sandbox refused this call: {domain} is not in `sandbox.network`. Only the user can allow it, so go on without it."
        )
    }
}
