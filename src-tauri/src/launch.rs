//! What a start of `autodev-desktop` asks for, of itself or of the instance that already runs.

use std::path::{Path, PathBuf};

use autodev_core::api::Project;
use autodev_core::{Error, Result};
use clap::Parser;
use serde::{Deserialize, Serialize};
use tauri::AppHandle;

use crate::{log, tray, windows};

/// The AutoDev app. If it already runs, that instance opens the window.
#[derive(Parser)]
#[command(name = "autodev-desktop", version)]
pub struct Arguments {
    /// Open only this project, in place of the list of workspaces
    #[arg(value_name = "DIR", group = "request")]
    folder: Option<PathBuf>,
    /// Start in the tray, with no window
    #[arg(long, group = "request")]
    background: bool,
    /// End the app. Runs go on
    #[arg(long, group = "request")]
    quit: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Request {
    Home,
    Project(PathBuf),
    Background,
    Quit,
}

impl Arguments {
    /// `from` is the working directory of the process that was given them.
    pub fn request(&self, from: &Path) -> Result<Request> {
        Ok(match &self.folder {
            Some(folder) => Request::Project(Project::locate(&from.join(folder))?),
            None if self.background => Request::Background,
            None if self.quit => Request::Quit,
            None => Request::Home,
        })
    }
}

impl Request {
    pub fn carry_out(self, app: &AppHandle) {
        self.carry_out_and(app, |_| {});
    }

    /// `then` runs on the main thread, once any window is there.
    pub fn carry_out_and(self, app: &AppHandle, then: impl FnOnce(&AppHandle) + Send + 'static) {
        let app = app.clone();
        // On Windows, making a window from within an event handler deadlocks.
        std::thread::spawn(move || {
            match self {
                Self::Project(folder) => {
                    log::failed("window", windows::open_project(&app, &folder))
                }
                Self::Background if tray::exists(&app) => {}
                Self::Home | Self::Background => log::failed("window", windows::open_home(&app)),
                Self::Quit => app.exit(0),
            }
            log::failed("launch", app.clone().run_on_main_thread(move || then(&app)));
        });
    }
}

/// Acts for a second instance, which has checked its own arguments and then exits.
pub fn forwarded(app: &AppHandle, argv: Vec<String>, from: String) {
    let request = Arguments::try_parse_from(argv)
        .map_err(|cause| Error::invalid(cause.to_string(), "Quit the app and start it again."))
        .and_then(|arguments| arguments.request(from.as_ref()));
    log::failed("launch", request.map(|request| request.carry_out(app)));
}
