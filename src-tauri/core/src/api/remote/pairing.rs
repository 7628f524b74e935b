//! Starting and stopping the phone server, and what a phone needs to pair with it.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use qrcode::QrCode;
use qrcode::render::{svg, unicode::Dense1x2};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::serving::Journal;
use crate::api::Project;
use crate::model::{Error, Result};
use crate::store::Machine;
use crate::store::machine::serve::Descriptor;
pub use crate::store::machine::serve::Tunnel;
use crate::sys::{clock, process};

/// Only bounds a server that is frozen.
const ANSWER_WITHIN: Duration = Duration::from_secs(30);
const UNENCRYPTED: &str = "On the local network the connection is unencrypted: anybody who can \
    watch that network can take the token and steer your agents. Use it on a network that you trust.";

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ServeRequest {
    /// Listen on the local network, unencrypted, and not only on loopback.
    pub lan: bool,
    /// Open a tunnel with the user's `cloudflared`.
    pub tunnel: bool,
    pub port: Option<u16>,
    /// The project that gets the server's events and log.
    pub project: Option<PathBuf>,
}

/// The running phone server. A change to it is a change of the topic `machine`.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Pairing {
    /// Its address, without the token.
    pub url: String,
    pub port: u16,
    /// The address with the token: a secret.
    pub link: String,
    /// `link` as a QR code: an SVG data URL, black on white, with its margin.
    pub qr_code: String,
    pub lan: bool,
    pub tunnel: Tunnel,
    pub warnings: Vec<String>,
}

impl Pairing {
    /// The QR code in block characters, to be shown black on white.
    pub fn qr_text(&self) -> Result<String> {
        Ok(qr_code(&self.link)?.render::<Dense1x2>().build())
    }

    fn of(descriptor: Descriptor) -> Result<Self> {
        let Descriptor { url, port, token, lan, tunnel, mut warnings, .. } = descriptor;
        let link = format!("{url}/#token={token}");
        let image = qr_code(&link)?.render::<svg::Color>().build();
        let qr_code = format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(image));
        warnings.extend(lan.then(|| UNENCRYPTED.to_owned()));
        if let Tunnel::Down { cause } = &tunnel {
            warnings.push(cause.clone());
        }
        Ok(Self { url, port, link, qr_code, lan, tunnel, warnings })
    }
}

/// `None` while no server runs.
pub fn state((): ()) -> Result<Option<Pairing>> {
    Machine::locate()?.server().map(Pairing::of).transpose()
}

/// Like [`state`], after waiting at most `limit` for a server or a tunnel that is just starting.
pub fn settled(limit: Duration) -> Result<Option<Pairing>> {
    let machine = Machine::locate()?;
    let starting = || machine.descriptor().is_none_or(|server| server.tunnel == Tunnel::Opening);
    clock::poll(limit, || (!machine.server_lives() || !starting()).then_some(()));
    state(())
}

/// Starts a server that outlives this process. One that already runs is left as it is.
pub fn start(request: ServeRequest) -> Result<Pairing> {
    let machine = Machine::locate()?;
    if let Some(running) = machine.server() {
        return Pairing::of(running);
    }
    machine.drop_stale_descriptor()?;
    let project = request.project.as_deref().map(Project::open).transpose()?;
    let log = Journal::new(project.as_ref())?.log_file()?;
    let mut command = Command::new(process::autodev()?);
    command.args(["internal", "serve"]).current_dir(machine.dir());
    command.args(request.port.map(|port| format!("--port={port}")));
    command.args(request.lan.then_some("--lan")).args(request.tunnel.then_some("--tunnel"));
    command.args(project.as_ref().map(Project::path));
    machine.pass_on(&mut command);
    let launched = process::detach(command, &log)?;
    let decided = || match machine.server() {
        // The winner of a race will do, once ours has ended: until then it would undo a stop.
        Some(server) => server.pid == launched.pid || launched.is_finished(),
        None => launched.is_finished() && !machine.server_lives(),
    };
    clock::poll(ANSWER_WITHIN, || decided().then_some(()));
    state(())?.ok_or_else(|| {
        Error::system("The phone server did not start.", format!("Read {}.", log.display()))
    })
}

/// Returns once the server is down, and tells whether one ran. Phones stay paired for the next.
pub fn stop((): ()) -> Result<bool> {
    let machine = Machine::locate()?;
    if !machine.server_lives() {
        return machine.drop_stale_descriptor().map(|()| false);
    }
    // Again and again, since a server that is just starting has yet to write its descriptor.
    let down = clock::poll(ANSWER_WITHIN, || match machine.withdraw_server() {
        Ok(()) => (!machine.server_lives()).then_some(Ok(true)),
        Err(error) => Some(Err(error)),
    });
    down.unwrap_or_else(|| {
        Err(Error::system(
            "The phone server refuses every token now, but its process did not end.",
            "End the `autodev` process that holds its port.",
        ))
    })
}

/// Replaces the token, which unpairs every phone at once.
pub fn rotate((): ()) -> Result<Option<Pairing>> {
    Machine::locate()?.rotate_token()?;
    state(())
}

fn qr_code(link: &str) -> Result<QrCode> {
    QrCode::with_error_correction_level(link, qrcode::EcLevel::L).map_err(|cause| {
        let message = format!("The pairing link does not fit in a QR code: {cause}.");
        Error::system(message, "Stop the phone server, and start it again.")
    })
}
