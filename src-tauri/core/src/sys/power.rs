//! Keeping the machine awake, and letting it sleep.

use std::process::Command;
use std::sync::mpsc;

/// Keeps the machine awake until it is dropped.
pub struct Awake {
    _release: mpsc::Sender<()>,
}

impl Awake {
    /// Asks on a thread of its own, since the system can be slow to answer. `failed` hears why it said no.
    pub fn keep(failed: impl FnOnce(String) + Send + 'static) -> Self {
        let (release, released) = mpsc::channel();
        std::thread::spawn(move || {
            let mut request = keepawake::Builder::default();
            match request
                .idle(true)
                .sleep(true)
                .app_name("AutoDev")
                .reason("A run is in progress")
                .create()
            {
                Ok(_held) => drop(released.recv()),
                Err(cause) => failed(cause.to_string()),
            }
        });
        Self { _release: release }
    }
}

/// The system's own command that suspends the machine.
pub fn suspend_command() -> Command {
    let (program, arguments): (_, &[_]) = if cfg!(target_os = "macos") {
        ("pmset", &["sleepnow"])
    } else if cfg!(windows) {
        ("rundll32.exe", &["powrprof.dll,SetSuspendState", "0,1,0"])
    } else {
        ("systemctl", &["suspend"])
    };
    let mut command = Command::new(program);
    command.args(arguments);
    command
}
