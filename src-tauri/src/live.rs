//! Following the files: each window is told what to read again, the tray is kept true, and
//! notifications are shown as they arrive.

use std::collections::BTreeSet;
use std::path::PathBuf;

use autodev_core::api::live::{Change, Changes, Topic};
use autodev_core::api::{Project, workspaces};
use tauri::{AppHandle, Emitter, EventTarget, Manager};

use crate::notifications::Relay;
use crate::windows::{self, OpenProjects};
use crate::{log, tray};

pub fn follow(app: AppHandle, mut changes: Changes) {
    std::thread::spawn(move || {
        let relay = Relay::claim(&app);
        let mut listed = BTreeSet::<PathBuf>::new();
        let mut shown = tray::View::default();
        loop {
            let mut folders = listed.clone();
            folders.extend(app.state::<OpenProjects>().folders());
            let projects: Vec<_> = folders.into_iter().flat_map(Project::at).collect();
            let changed = changes.next(&projects);
            for change in &changed {
                log::failed("status tick", announce(&app, change));
            }
            if changed.iter().any(|change| change.topic == Topic::Machine) {
                log::failed("notification", relay.show_new(&app));
            }
            if changed.iter().any(|change| !matches!(change.topic, Topic::Thread | Topic::Feed)) {
                let refreshed = workspaces::list(()).map(|workspaces| {
                    listed = workspaces.iter().map(|it| it.path.as_str().into()).collect();
                    log::failed("tray", shown.update(&app, &workspaces));
                });
                log::failed("fleet tick", refreshed);
            }
        }
    });
}

fn announce(app: &AppHandle, change: &Change) -> tauri::Result<()> {
    let owner = change.project.as_ref().map(|folder| windows::label(folder.as_ref()));
    app.emit_filter("change", change, |target| match (target, &owner) {
        (EventTarget::WebviewWindow { label }, Some(owner)) => {
            label == owner || label == windows::HOME
        }
        _ => true,
    })
}
