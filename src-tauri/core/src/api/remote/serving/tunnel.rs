//! A quick tunnel through the user's `cloudflared`, started again whenever it ends.

use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{Journal, Tunnel};
use crate::model::{Error, Level, Result, text};
use crate::sys::clock;
use crate::sys::keeper::Keeper;

const OPEN_WITHIN: Duration = Duration::from_secs(60);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LAST_RETRY: Duration = Duration::from_secs(300);

/// Dropping it ends `cloudflared`. So does the server's death, through the keeper.
pub struct OpenTunnel {
    keeper: Keeper,
    thread: Option<JoinHandle<()>>,
}

impl OpenTunnel {
    pub(super) fn to(port: u16, journal: Journal) -> Self {
        let keeper = Keeper::default();
        let attempts = Attempts { port, journal, keeper: keeper.clone() };
        Self { keeper, thread: Some(std::thread::spawn(move || attempts.repeat())) }
    }
}

impl Drop for OpenTunnel {
    fn drop(&mut self) {
        self.keeper.cut();
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

struct Attempts {
    port: u16,
    journal: Journal,
    keeper: Keeper,
}

impl Attempts {
    fn repeat(&self) {
        let (mut delay, mut failing) = (FIRST_RETRY, false);
        while !self.keeper.is_cut() {
            let began = Instant::now();
            let ended = self.attempt();
            if self.keeper.is_cut() {
                return;
            }
            let repeated = std::mem::replace(&mut failing, ended.is_err()) && failing;
            let (kind, cause) = match ended {
                Ok(()) => (
                    "serve.tunnel_down",
                    "The tunnel went down, and is being opened again. Its address will change."
                        .into(),
                ),
                Err(error) => (
                    "serve.tunnel_failed",
                    format!(
                        "The tunnel did not open. {error} The server goes on without it, and keeps trying."
                    ),
                ),
            };
            // A night without a network is one event, and not hundreds.
            if !repeated {
                self.journal.note(Level::Warn, kind, &cause);
            }
            self.publish(Tunnel::Down { cause });
            if began.elapsed() > LAST_RETRY {
                delay = FIRST_RETRY;
            }
            std::thread::park_timeout(clock::patience(delay));
            delay = (delay * 2).min(LAST_RETRY);
        }
    }

    /// Runs `cloudflared` to its end. It is an error if it never gave an address.
    fn attempt(&self) -> Result<()> {
        let program = which::which_global("cloudflared").map_err(|_| {
            Error::not_found("`cloudflared` is not on PATH.", "Install it from Cloudflare.")
        })?;
        let mut command = Command::new(program);
        let origin = format!("http://127.0.0.1:{}", self.port);
        // The ingress rules in the user's own `config.yml` would take the place of `--url`.
        let mut config = tempfile::Builder::new().prefix("autodev-").suffix(".yml").tempfile()?;
        config.write_all(b"no-autoupdate: true\n")?;
        command.args(["tunnel", "--config"]).arg(config.path());
        command.args(["--no-autoupdate", "--url", &origin]);
        let mut kept = self.keeper.spawn_merged(&command)?;
        let ((opened, opening), leash) = (mpsc::channel::<()>(), kept.leash());
        std::thread::spawn(move || {
            if opening.recv_timeout(OPEN_WITHIN) == Err(RecvTimeoutError::Timeout) {
                leash.cut();
            }
        });
        let output = kept.stdout.take().into_iter().flat_map(|it| BufReader::new(it).split(b'\n'));
        let mut lines = output.map_while(Result::ok).map(|it| String::from_utf8_lossy(&it).into());
        let mut last = String::from("nothing");
        let url = lines.find_map(|line: String| {
            last = line;
            address_in(&last).map(str::to_owned)
        });
        drop(opened);
        let url = url.ok_or_else(|| {
            let said = text::sentence(&text::headline(&last, 300));
            let message = format!("`cloudflared` gave no address, and last said: {said}");
            Error::system(message, "Check the network.")
        })?;
        self.publish(Tunnel::Up { url: url.clone() });
        self.journal.note(Level::Info, "serve.tunnel", &format!("The tunnel is up at {url}."));
        lines.for_each(drop);
        Ok(())
    }

    fn publish(&self, tunnel: Tunnel) {
        if let Err(error) = self.journal.machine.amend_server(|server| server.set_tunnel(tunnel)) {
            self.journal.note(Level::Warn, "serve.tunnel_failed", &error.to_string());
        }
    }
}

/// `api.trycloudflare.com` is where it asks for a tunnel, and shows in its errors.
fn address_in(line: &str) -> Option<&str> {
    line.split([' ', '|', '"', '=', '\r']).map(|word| word.trim_end_matches('/')).find(|word| {
        let name =
            word.strip_prefix("https://").and_then(|it| it.strip_suffix(".trycloudflare.com"));
        name.is_some_and(|name| {
            name != "api" && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        })
    })
}

#[cfg(test)]
mod tests {
    use super::address_in;

    #[test]
    fn only_the_tunnels_own_address_is_taken() {
        let banner = "2026-03-01T07:00:00Z INF |  https://calm-otter-4.trycloudflare.com    |";
        assert_eq!(address_in(banner), Some("https://calm-otter-4.trycloudflare.com"));
        for other in [
            "INF Requesting new quick Tunnel on trycloudflare.com...",
            "INF Read the terms at https://www.cloudflare.com/website-terms/",
            r#"failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": EOF"#,
            "https://api.trycloudflare.com",
            "https://example.com/.trycloudflare.com",
        ] {
            assert_eq!(address_in(other), None, "{other}");
        }
    }
}
