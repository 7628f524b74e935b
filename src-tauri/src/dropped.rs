//! Images that are dropped on a project's window. WebKitGTK gives a page no dropped file, and a
//! page may not name files, so the shell stores each and tells the page what became of it.

use std::path::{Path, PathBuf};

use autodev_core::api::{Project, attachments};
use tauri::{Emitter, Manager, Window};

use crate::log;

pub fn attach(window: &Window, files: Vec<PathBuf>) {
    let Some(window) = window.get_webview_window(window.label()) else { return };
    std::thread::spawn(move || {
        let Ok(page) = window.url() else { return };
        let Some((_, folder)) = page.query_pairs().find(|(key, _)| key == "project") else {
            return;
        };
        for file in files {
            let project = Project::open(Path::new(&*folder));
            let stored = project.and_then(|project| attachments::add_file(&project, &file));
            log::failed(
                "window",
                window.emit_to(window.label(), "dropped", stored.map(|image| image.path)),
            );
        }
    });
}
