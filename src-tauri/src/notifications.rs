//! Showing the notifications that daemons hand to the app. A click opens the project's window.

use autodev_core::Result;
use autodev_core::api::notifications::Tray;
use autodev_core::model::Notification;
use tauri::AppHandle;
use tauri_plugin_notification::{ActionPerformed, NotificationExt};

use crate::launch::Request;
use crate::log;

const PROJECT: &str = "project";

/// While it lives, no daemon shows a notification itself.
pub struct Relay(Option<Tray>);

impl Relay {
    pub fn claim(app: &AppHandle) -> Self {
        let handle = app.clone();
        let listening = app.notification().on_action(move |click| opens(click).carry_out(&handle));
        log::failed("notification", listening);
        let claim = Tray::claim().inspect_err(|error| tracing::error!("notification: {error}"));
        Self(claim.ok().flatten())
    }

    pub fn show_new(&self, app: &AppHandle) -> Result<()> {
        if let Some(claim) = &self.0 {
            claim.take()?.iter().for_each(|notification| show(app, notification));
        }
        Ok(())
    }
}

pub fn show(app: &AppHandle, notification: &Notification) {
    let shown = app.notification().builder().title(&notification.title);
    let shown = shown.body(notification.desktop_body()).extra(PROJECT, &notification.project);
    log::failed("notification", shown.show());
}

fn opens(click: &ActionPerformed) -> Request {
    let folder = click.notification().and_then(|shown| shown.extra().get(PROJECT)?.as_str());
    match folder {
        None | Some("") => Request::Home,
        Some(folder) => Request::Project(folder.into()),
    }
}
