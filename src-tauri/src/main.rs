//! The desktop app: windows, tray and notifications around the core's operations.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod dropped;
mod launch;
mod live;
mod log;
mod login_path;
mod notifications;
mod tray;
mod windows;

use std::process::ExitCode;

use autodev_core::api::app::AppLog;
use autodev_core::api::live::Changes;
use autodev_core::{Error, Result};
use clap::Parser;
use tauri::{App, AppHandle, RunEvent};

use launch::{Arguments, Request};

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    #[cfg(target_os = "linux")]
    paint_without_a_graphics_card();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}\n{}", error.message, error.hint);
            ExitCode::FAILURE
        }
    }
}

/// With none, as in a virtual machine, WebKit would compile shaders for an emulated one at each start.
#[cfg(target_os = "linux")]
fn paint_without_a_graphics_card() {
    const VARIABLE: &str = "WEBKIT_SKIA_ENABLE_CPU_RENDERING";
    let has_one = ["/dev/dri", "/dev/dxg"].iter().any(|it| std::path::Path::new(it).exists());
    if !has_one && std::env::var_os(VARIABLE).is_none() {
        // SAFETY: no other thread has been started yet.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var(VARIABLE, "1");
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let request = arguments.request(".".as_ref())?;
    let log = AppLog::locate()?;
    log::install(log.clone());
    let changes = Changes::new()?;
    let builder = tauri::Builder::default()
        // First, so that a second instance hands its arguments over before it does anything else.
        .plugin(tauri_plugin_single_instance::init(launch::forwarded))
        .plugin(tauri_plugin_autostart::Builder::new().arg("--background").build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(windows::remembered_sizes())
        .manage(log)
        .manage(windows::OpenProjects::new(changes.waker()))
        .manage(login_path::Adopted::default())
        .invoke_handler(commands::handler())
        .on_window_event(windows::on_event)
        .setup(move |app| {
            start(app.handle(), changes, request);
            Ok(())
        });
    build(builder)?.run(|app, event| {
        // With no code, the last window closed.
        if let RunEvent::ExitRequested { code: None, api, .. } = event
            && tray::exists(app)
        {
            api.prevent_exit();
        }
    });
    Ok(())
}

fn build(builder: tauri::Builder<tauri::Wry>) -> Result<App> {
    // GTK panics when it cannot reach a display.
    let build = std::panic::AssertUnwindSafe(|| builder.build(tauri::generate_context!()));
    let built = std::panic::catch_unwind(build).map_err(|_| {
        Error::system(
            "There is no display to open a window on.",
            "Start the app in a graphical session, or use the command line: `autodev --help`.",
        )
    })?;
    built.map_err(|cause| failure("The app could not start", cause))
}

fn start(app: &AppHandle, changes: Changes, request: Request) {
    if request == Request::Quit {
        return app.exit(0);
    }
    tracing::info!("AutoDev {} started", app.package_info().version);
    login_path::adopt(app);
    if request == Request::Background {
        tray::install(app);
    }
    // Otherwise the window comes first, and the tray is made while its page loads.
    request.carry_out_and(app, |app| {
        tray::install(app);
        live::follow(app.clone(), changes);
    });
}

/// An error of the window system, in the form that the page shows.
fn failure(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::system(format!("{what}: {cause}."), "Try again, or restart the app.")
}
