//! The home window, and one window for each project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use autodev_core::Result;
use autodev_core::api::live::Waker;
use autodev_core::api::{Migration, Project};
use tauri::plugin::TauriPlugin;
use tauri::webview::NewWindowResponse;
use tauri::{
    AppHandle, DragDropEvent, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent,
    Wry,
};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::{dropped, failure, log};

pub const HOME: &str = "home";
const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::MAXIMIZED);

/// The folders that have a window, by its label.
pub struct OpenProjects {
    folders: Mutex<BTreeMap<String, PathBuf>>,
    watch: Waker,
}

impl OpenProjects {
    pub fn new(watch: Waker) -> Self {
        Self { folders: Mutex::default(), watch }
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.lock().values().cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, PathBuf>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn remembered_sizes() -> TauriPlugin<Wry> {
    tauri_plugin_window_state::Builder::new().with_state_flags(REMEMBERED).build()
}

/// The same in every session, since the window's size is kept under it. Labels allow few characters.
pub fn label(folder: &Path) -> String {
    let bytes = folder.as_os_str().as_encoded_bytes().iter();
    bytes.fold("project-".to_owned(), |label, byte| label + &format!("{byte:02x}"))
}

pub fn open_home(app: &AppHandle) -> Result<()> {
    open(app, HOME, "AutoDev", "index.html".into(), (920.0, 680.0))
}

/// `folder` is canonical. If it is gone, the page says so.
pub fn open_project(app: &AppHandle, folder: &Path) -> Result<()> {
    migrate(folder);
    let label = label(folder);
    let projects = app.state::<OpenProjects>();
    projects.lock().insert(label.clone(), folder.to_owned());
    projects.watch.wake();
    let title = format!("{} — AutoDev", folder.file_name().unwrap_or_default().display());
    let query = form_urlencoded::byte_serialize(folder.as_os_str().as_encoded_bytes());
    let page = format!("index.html?project={}", query.collect::<String>());
    open(app, &label, &title, page, (1200.0, 820.0))
}

/// Every operation would do it too, but here there is a log to tell.
fn migrate(folder: &Path) {
    match Project::open(folder) {
        Ok(project) => {
            let Migration { moved, warnings } = project.migration();
            moved.iter().for_each(|moved| tracing::info!("migrate: {moved}"));
            warnings.iter().for_each(|warning| tracing::warn!("migrate: {warning}"));
        }
        Err(error) => tracing::error!("migrate: {error}"),
    }
}

fn open(app: &AppHandle, label: &str, title: &str, page: String, size: (f64, f64)) -> Result<()> {
    // Two requests at once, as from a double click, make one window.
    static OPENING: Mutex<()> = Mutex::new(());
    let _opening = OPENING.lock();
    let shown = match app.get_webview_window(label) {
        Some(window) => window.unminimize().and_then(|()| window.set_focus()),
        None => {
            let dev_server =
                if tauri::is_dev() { app.config().build.dev_url.clone() } else { None };
            WebviewWindowBuilder::new(app, label, WebviewUrl::App(page.into()))
                .title(title)
                .inner_size(size.0, size.1)
                .min_inner_size(680.0, 440.0)
                .prevent_overflow()
                .on_navigation(move |url| is_own_page(url, dev_server.as_ref()))
                .on_new_window(|_, _| NewWindowResponse::Deny)
                .build()
                .map(drop)
        }
    };
    shown.map_err(|cause| failure("The window did not open", cause))
}

fn is_own_page(url: &Url, dev_server: Option<&Url>) -> bool {
    let embedded = if cfg!(windows) { "http://tauri.localhost/" } else { "tauri://localhost/" };
    url.as_str().starts_with(dev_server.map_or(embedded, Url::as_str))
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) = event {
        dropped::attach(window, paths.clone());
    }
    if matches!(event, WindowEvent::Destroyed) {
        window.state::<OpenProjects>().lock().remove(window.label());
        // The plugin saves only on a clean exit, and a tray app is usually ended by a logout.
        log::failed("window", window.app_handle().save_window_state(REMEMBERED));
    }
}
