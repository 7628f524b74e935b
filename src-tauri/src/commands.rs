//! All that a page can ask of the app.

use std::path::PathBuf;

use autodev_core::api::app::AppLog;
use autodev_core::api::{self, Caller, Project};
use autodev_core::{Error, Result};
use serde::Serialize;
use serde_json::Value;
use tauri::{AppHandle, Manager, Url, WebviewWindow, command};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::DialogExt;

use crate::{failure, log, login_path, windows};

const LOGGED_CHARS: usize = 4000;

pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool + Send + Sync {
    tauri::generate_handler![
        call,
        open_project,
        open_home,
        pick_folder,
        open_link,
        app_info,
        set_start_at_login,
        app_log,
        log_error,
    ]
}

/// Runs `work` on a thread that may wait for the disk, for git or for a person.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let done = tauri::async_runtime::spawn_blocking(work).await;
    done.map_err(|cause| failure("The app met an internal error", cause))?
}

#[command(rename = "api")]
async fn call(
    app: AppHandle,
    name: String,
    project: Option<PathBuf>,
    argument: Option<Value>,
) -> Result<Value> {
    blocking(move || {
        login_path::wait(&app);
        api::call(Caller::Desktop, &name, project.as_deref(), argument.unwrap_or_default())
            .inspect_err(|error| log::operation_failed(&name, error))
    })
    .await
}

#[command]
async fn open_project(app: AppHandle, path: PathBuf) -> Result<()> {
    blocking(move || windows::open_project(&app, &Project::locate(&path)?)).await
}

#[command]
async fn open_home(app: AppHandle) -> Result<()> {
    blocking(move || windows::open_home(&app)).await
}

#[command]
async fn pick_folder(window: WebviewWindow) -> Result<Option<String>> {
    blocking(move || {
        let picker = window.dialog().file().set_title("Open a project").set_parent(&window);
        Ok(picker.blocking_pick_folder().map(|folder| folder.to_string()))
    })
    .await
}

#[command]
async fn open_link(url: String) -> Result<()> {
    let link = Url::parse(&url).ok();
    let link = link.filter(|link| matches!(link.scheme(), "http" | "https" | "mailto"));
    let link = link.ok_or_else(|| {
        Error::refused("Only web and mail links open from here.", "Copy the address instead.")
    })?;
    blocking(move || {
        tauri_plugin_opener::open_url(link, None::<&str>).map_err(|cause| {
            Error::system(
                format!("The link did not open: {cause}."),
                "Set a default browser, or copy the address.",
            )
        })
    })
    .await
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AppInfo {
    version: String,
    program: Option<PathBuf>,
    /// Why there is no `program`.
    problem: Option<Error>,
    start_at_login: bool,
    log_path: PathBuf,
}

#[command]
async fn app_info(app: AppHandle) -> Result<AppInfo> {
    blocking(move || {
        login_path::wait(&app);
        let program = api::app::program();
        Ok(AppInfo {
            version: app.package_info().version.to_string(),
            problem: program.clone().err(),
            program: program.ok(),
            start_at_login: app.autolaunch().is_enabled().unwrap_or(false),
            log_path: app.state::<AppLog>().path(),
        })
    })
    .await
}

#[command]
async fn set_start_at_login(app: AppHandle, on: bool) -> Result<()> {
    blocking(move || {
        let entry = app.autolaunch();
        let set = if on { entry.enable() } else { entry.disable() };
        set.map_err(|cause| failure("Starting at login was not changed", cause))
    })
    .await
}

#[command]
async fn app_log(app: AppHandle) -> Result<String> {
    blocking(move || app.state::<AppLog>().tail()).await
}

#[command]
async fn log_error(message: String) {
    let message: String = message.chars().take(LOGGED_CHARS).collect();
    // Indented, so that no line of it passes for an entry of its own.
    tracing::error!("page: {}", message.trim_end().replace('\n', "\n    "));
}
