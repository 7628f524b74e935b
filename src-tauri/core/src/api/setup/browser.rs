//! Opening the agents' browser profile, so that the user can log in to a site for them.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde::Deserialize;
use ts_rs::TS;

use crate::api::Project;
use crate::model::{ActionKind, Error, ErrorKind, Result, text};
use crate::store::BROWSER_PROFILE;
use crate::sys::disk::{self, Durability};
use crate::sys::{chromium, clock};

/// A browser that cannot start has ended by then.
const STARTS_WITHIN: Duration = Duration::from_secs(3);
/// The browser tools encrypt cookies without the system's keyring, and could read no others.
const FLAGS: [&str; 4] = [
    "--password-store=basic",
    "--use-mock-keychain",
    "--no-first-run",
    "--no-default-browser-check",
];

#[derive(Debug, Deserialize, TS)]
pub struct BrowserLogin {
    /// The page to open: an `http` or `https` address.
    pub url: String,
}

/// A browser that is open on the profile.
pub struct Window {
    browser: Child,
    log: PathBuf,
}

/// Returns while the window is still open. The logins count once the user has closed it.
pub fn login(project: &Project, request: BrowserLogin) -> Result<()> {
    let mut window = open(project, request)?;
    if clock::poll(STARTS_WITHIN, || window.browser.try_wait().transpose()).is_some() {
        return window.wait();
    }
    std::thread::spawn(|| window.wait());
    Ok(())
}

pub fn open(project: &Project, BrowserLogin { url }: BrowserLogin) -> Result<Window> {
    let (store, url) = (&project.store, web_address(&url)?);
    store.require_trust()?;
    let mut command = Command::new(chromium::locate()?);
    let profile = store.lock()?.file(BROWSER_PROFILE);
    chromium::clear_stale_lock(&profile)?;
    if chromium::has_open(&profile) {
        return Err(Error::new(
            ErrorKind::Busy,
            "The browser profile is in use, by an agent's turn or by another login window.",
            "Close that window, or run `autodev pause` and let the turn end, then try again.",
        )
        .action(ActionKind::Pause));
    }
    disk::ensure_private_dir(&profile)?;
    let log = store.log_file("browser.log")?;
    disk::write_private(&log, b"", Durability::Unsynced)?;
    command.arg(format!("--user-data-dir={}", profile.display())).args(FLAGS);
    command.args((!chromium::can_be_sandboxed()).then_some("--no-sandbox")).arg(url);
    command.current_dir(&profile).stdin(Stdio::null()).stdout(Stdio::null());
    let browser = command.stderr(disk::open_for_appending(&log)?.into_file()).spawn()?;
    Ok(Window { browser, log })
}

impl Window {
    /// Waits until the user closes it.
    pub fn wait(mut self) -> Result<()> {
        let status = self.browser.wait()?;
        if status.success() {
            return Ok(());
        }
        Err(Error::system(
            format!("The browser failed ({status})."),
            format!("It needs a desktop to show its window on. Read {}.", self.log.display()),
        ))
    }
}

/// Anything else could be a flag of the browser's, or a local file.
fn web_address(url: &str) -> Result<&str> {
    let url = url.trim();
    match url.to_ascii_lowercase().split_once("://") {
        Some(("http" | "https", rest)) if !rest.is_empty() => Ok(url),
        _ => Err(Error::invalid(
            format!("`{}` is no web address.", text::headline(url, 80)),
            "Give one that starts with https:// or http://.",
        )),
    }
}
