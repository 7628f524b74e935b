//! The command line. It names nothing of Tauri's, so it links no WebKit.

use include_dir::{Dir, include_dir};

static UI: Dir = include_dir!("$AUTODEV_UI");

fn main() -> std::process::ExitCode {
    autodev_cli::main(&UI)
}
