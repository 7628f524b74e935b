//! The browser tools: Playwright's MCP server, on the user's own browser and the project's profile.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Map;

use super::mcp_server::Server;
use super::{Call, Progress, locate};
use crate::model::{Error, Result};
use crate::sys::{chromium, disk};

const NAME: &str = "playwright";
/// `tests/agents` installs the same version.
const PACKAGE: &str = "@playwright/mcp@0.0.86";
/// A tool of its that runs JavaScript outside the page. The server has no switch for it.
const RUNS_ANY_CODE: &str = "browser_run_code_unsafe";
const OUTPUT_BYTES: &str = "104857600";

/// Readies what the server needs, or tells how to fix what is missing.
pub fn prepare(call: &Call, progress: &mut dyn FnMut(Progress)) -> Result<()> {
    if !call.participant.browser {
        return Ok(());
    }
    if !super::has_mcp(call.provider, call.settings) {
        let warning = "`browser: true` does nothing on a `command` provider, which has no MCP.";
        progress(Progress::Warning(warning.into()));
        return Ok(());
    }
    require_browser()?;
    for folder in [call.attachments(), output_folder(call), call.browser_profile.to_owned()] {
        disk::ensure_private_dir(&folder)?;
    }
    chromium::clear_stale_lock(call.browser_profile)?;
    if chromium::has_open(call.browser_profile) {
        progress(Progress::Warning(
            "The browser profile is in use, so the browser tools fail for now. \
             Close the window that was opened for logging in."
                .into(),
        ));
    }
    Ok(())
}

/// It runs in its output folder, which it takes for its workspace: whatever name an agent gives a
/// screenshot, it lands there and not in the repository. No vendor's config can name that folder.
pub fn server(call: &Call, autodev: &str) -> Option<Server> {
    let (npx, browser) = call.participant.browser.then(programs)?.ok()?;
    let folder = output_folder(call);
    let path = |path: &std::ffi::OsStr| path.to_string_lossy().into_owned();
    let mut args = vec!["internal".into(), "within".into(), path(folder.as_ref())];
    if !call.is_confined() {
        args.extend(["--without".into(), RUNS_ANY_CODE.into()]);
    }
    args.push("--".into());
    args.push(path(npx.get_program()));
    let sandbox =
        if chromium::can_be_sandboxed() && call.can_nest() { "--sandbox" } else { "--no-sandbox" };
    let flags = ["--yes", "--prefer-offline", PACKAGE, "--headless", "--ignore-roots", sandbox];
    args.extend(flags.map(Into::into));
    let options = [
        ("--executable-path", path(browser.as_ref())),
        ("--user-data-dir", path(call.browser_profile.as_ref())),
        ("--output-dir", path(folder.as_ref())),
        ("--output-max-size", OUTPUT_BYTES.into()),
        ("--file-paths", "absolute".into()),
    ];
    args.extend(options.into_iter().flat_map(|(flag, value)| [flag.into(), value]));
    // A page could otherwise declare tools of its own to the model.
    args.push("--no-webmcp".into());
    let mut env: Map<_, _> = npx
        .get_envs()
        .filter_map(|(name, value)| Some((path(name), path(value?).into())))
        .collect();
    // What the sandbox sets, such as its proxy.
    let of_sandbox = call.env.iter().filter(|(name, _)| !name.starts_with("AUTODEV_"));
    env.extend(of_sandbox.map(|(name, value)| (name.clone(), path(value).into())));
    env.insert("npm_config_update_notifier".into(), "false".into());
    Some(Server { name: NAME, command: autodev.into(), args, env })
}

/// Fails, with the way to fix it, if Node.js or a browser is missing.
pub fn require_browser() -> Result<()> {
    programs().map(drop)
}

fn programs() -> Result<(Command, PathBuf)> {
    let npx = locate::installed("npx").ok_or_else(|| {
        Error::not_found(
            "The browser tools need Node.js, and `npx` cannot be found.",
            "Install Node.js 20 or later, or take `browser: true` out of the participant's file.",
        )
    })?;
    Ok((npx, chromium::locate()?))
}

/// Below the attachments, which every vendor's agent is allowed to read.
fn output_folder(call: &Call) -> PathBuf {
    call.attachments().join("browser")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tests_run_the_pinned_version() {
        let installed = include_str!("../../../../tests/agents/package.json");
        let (name, version) = super::PACKAGE.rsplit_once('@').unwrap();
        assert!(installed.contains(&format!(r#""{name}": "{version}""#)));
    }
}
