//! Taking up the login shell's `PATH`. A launcher gives the app a bare one, without the folders
//! of version managers, where agent CLIs and their `node` tend to be.

use std::env;
use std::ffi::{OsStr, OsString};
use std::sync::OnceLock;
use std::time::Duration;

use autodev_core::api;
use tauri::{AppHandle, Manager};
use tauri_plugin_shell::ShellExt;
use tauri_plugin_shell::process::{Command, CommandEvent};

const LIMIT: Duration = Duration::from_secs(5);
/// Sets the answer apart from whatever the user's start-up files print.
const MARK: &str = "--autodev-path--";

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Set once `PATH` is as it will stay.
#[derive(Default)]
pub struct Adopted(OnceLock<()>);

/// Stands before anything that may look for a program.
pub fn wait(app: &AppHandle) {
    app.state::<Adopted>().0.wait();
}

/// Asks the shell while the first window loads. Call it before there is a window.
pub fn adopt(app: &AppHandle) {
    let shell = if cfg!(unix) { env::var_os("SHELL") } else { None };
    let question = shell.map(|shell| question(app, &shell));
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        let adopted = match question {
            Some(Ok(question)) => ask(question).await.and_then(|login| extend_path(&login)),
            Some(Err(cause)) => Err(cause.into()),
            None => Ok(()),
        };
        if let Err(cause) = adopted {
            tracing::warn!("cannot read the login shell's PATH: {cause}");
        }
        match api::app::program() {
            Ok(program) => tracing::info!("found the autodev program at {}", program.display()),
            Err(error) => tracing::error!("FAILED to load the core: {error}"),
        }
        app.state::<Adopted>().0.get_or_init(|| ());
    });
}

fn question(app: &AppHandle, shell: &OsStr) -> tauri::Result<Command> {
    // Removed again at once, so that no page gets the plugin's script or its commands.
    app.plugin(tauri_plugin_shell::init())?;
    // An interactive shell takes over its terminal, or stops an app that is in the background.
    let command = if cfg!(target_os = "linux") {
        app.shell().command("setsid").arg(shell)
    } else {
        app.shell().command(shell)
    };
    app.remove_plugin("shell");
    // Interactive too, because nvm and its like install themselves in `.bashrc` and `.zshrc`.
    let script = format!("echo {MARK}; /usr/bin/printenv PATH; echo {MARK}");
    Ok(command.args(["-i", "-l", "-c", &script]).set_raw_out(true).kill_on_drop(true))
}

async fn ask(question: Command) -> Outcome<String> {
    let (mut events, _shell) = question.spawn()?;
    let answer = async {
        let mut printed = Vec::new();
        // Not read to its end: an agent that a start-up file left running holds the pipe open.
        while let Some(event) = events.recv().await {
            if let CommandEvent::Stdout(bytes) = event {
                printed.extend(bytes);
                if let Some(path) = marked(&String::from_utf8_lossy(&printed)) {
                    return Ok(path.to_owned());
                }
            }
        }
        Err("the shell ended without an answer".into())
    };
    let late = |_| format!("the shell gave no answer in {} s", LIMIT.as_secs());
    tokio::time::timeout(LIMIT, answer).await.map_err(late)?
}

fn marked(printed: &str) -> Option<&str> {
    Some(printed.split_once(MARK)?.1.split_once(MARK)?.0.trim())
}

fn extend_path(login: &str) -> Outcome<()> {
    let own = env::var_os("PATH").ok_or("the app was started without one")?;
    let path = merged(&own, login.as_ref())?;
    // SAFETY: the variable exists, so the C library swaps one entry and the table that other
    // threads read stays where it is. Nothing that looks for a program runs before `Adopted`.
    #[expect(unsafe_code)]
    unsafe {
        env::set_var("PATH", path);
    }
    Ok(())
}

/// The folders that only the login shell knows, then the app's own in their order. So a start
/// from a terminal keeps an activated environment in front.
fn merged(own: &OsStr, login: &OsStr) -> Result<OsString, env::JoinPathsError> {
    let own: Vec<_> = env::split_paths(own).collect();
    let new = env::split_paths(login).filter(|dir| dir.is_absolute() && !own.contains(dir));
    env::join_paths(new.chain(own.clone()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_found_among_greetings_and_only_once_it_is_whole() {
        assert_eq!(marked(&format!("Hello\x1b[0m{MARK}\n/a b:/c\n{MARK}\nBye")), Some("/a b:/c"));
        assert_eq!(marked(&format!("Hello\n{MARK}\n/a b:/")), None);
    }

    #[test]
    fn only_new_absolute_folders_go_in_front() {
        let check = |own: &str, login: &str| merged(own.as_ref(), login.as_ref()).unwrap();
        assert_eq!(check("/usr/bin:/bin", "/nvm:.::/usr/bin"), "/nvm:/usr/bin:/bin");
        assert_eq!(check("/venv:/nvm:/usr/bin", "/nvm:/usr/bin"), "/venv:/nvm:/usr/bin");
    }
}
