//! Telling each window what to read again.

use autodev_core::api::Project;
use autodev_core::api::live::{Change, Changes};
use tauri::{AppHandle, Emitter, EventTarget, Manager};

use crate::log;
use crate::windows::{self, OpenProjects};

pub fn follow(app: AppHandle, mut changes: Changes) {
    std::thread::spawn(move || {
        loop {
            let folders = app.state::<OpenProjects>().folders();
            let projects: Vec<_> =
                folders.iter().flat_map(|folder| Project::open(folder)).collect();
            for change in changes.next(&projects) {
                log::failed("status tick", announce(&app, &change));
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
