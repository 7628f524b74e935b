//! Starting AutoDev's own processes.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use crate::model::{Error, Result};

/// The `autodev` program: this one, or the one beside this one, or the one on `PATH`.
pub fn autodev() -> Result<PathBuf> {
    // Remembered, because an upgrade during a run makes the system report a deleted file.
    static FOUND: OnceLock<PathBuf> = OnceLock::new();
    if let Some(found) = FOUND.get() {
        return Ok(found.clone());
    }
    let name = format!("autodev{}", std::env::consts::EXE_SUFFIX);
    let beside = std::env::current_exe()?.with_file_name(&name);
    let found = which::which(&beside).or_else(|_| which::which(&name)).map_err(|_| {
        Error::not_found(
            format!("The `autodev` program is neither at {} nor on PATH.", beside.display()),
            "Install AutoDev again: the app and the `autodev` program belong side by side.",
        )
    })?;
    Ok(FOUND.get_or_init(|| found).clone())
}

pub struct Detached {
    pub pid: u32,
    reaper: std::thread::JoinHandle<()>,
}

impl Detached {
    pub fn is_finished(&self) -> bool {
        self.reaper.is_finished()
    }
}

/// Starts `command` so that it outlives this process, with its output appended to `log`.
/// The child calls [`leave_terminal`].
pub fn detach(mut command: Command, log: &Path) -> io::Result<Detached> {
    let log = super::disk::open_for_appending(log)?.into_file();
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    #[cfg(windows)]
    {
        const NO_WINDOW_AND_NEW_GROUP: u32 = 0x0800_0200;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            NO_WINDOW_AND_NEW_GROUP,
        );
    }
    let mut child = command.spawn()?;
    // Reaped, or a long-lived parent such as the app would collect zombies.
    Ok(Detached { pid: child.id(), reaper: std::thread::spawn(move || drop(child.wait())) })
}

/// Moves this process to a session of its own, out of reach of its terminal's signals.
pub fn leave_terminal() {
    #[cfg(unix)]
    let _ = rustix::process::setsid();
}

/// Calls `end`, on a thread of its own, in place of dying of Ctrl-C, `kill` or a closed terminal.
pub fn on_termination(end: impl Fn() + Send + 'static) -> io::Result<()> {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        // Under `nohup` there is no terminal, and a hang-up must stay ignored.
        let hang_up = io::IsTerminal::is_terminal(&io::stdout()).then_some(SIGHUP);
        let mut signals =
            signal_hook::iterator::Signals::new(hang_up.into_iter().chain([SIGINT, SIGTERM]))?;
        std::thread::spawn(move || signals.forever().for_each(|_| end()));
    }
    #[cfg(not(unix))]
    drop(end);
    Ok(())
}

/// Ends this process and the helpers that it started directly, if it leads their group.
pub fn exit_with_group(code: i32) -> ! {
    #[cfg(unix)]
    if rustix::process::getpgrp() == rustix::process::getpid() {
        let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TERM);
    }
    std::process::exit(code)
}

/// A child that leads a process group, with the helpers that it starts directly.
pub struct Group(u32);

/// Makes the child of `command` lead a process group from its start.
#[cfg_attr(windows, expect(unused_variables))]
pub fn lead_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
}

pub fn spawn_group(command: &mut Command) -> io::Result<(Child, Group)> {
    lead_group(command);
    let child = command.spawn()?;
    let group = Group(child.id());
    Ok((child, group))
}

impl Group {
    /// Kills the leader, and leaves its helpers to [`Self::end`].
    pub fn kill_leader(&self) {
        #[cfg(unix)]
        if let Some(leader) = rustix::process::Pid::from_raw(self.0 as i32) {
            let _ = rustix::process::kill_process(leader, rustix::process::Signal::KILL);
        }
        #[cfg(windows)]
        self.end();
    }

    /// Gives what is left of the group a moment to finish, then asks it to end, then kills it.
    /// A git that is killed leaves its lock in the user's repository; one that is asked does not.
    pub fn end(&self) {
        #[cfg(unix)]
        if let Some(leader) = rustix::process::Pid::from_raw(self.0 as i32) {
            use rustix::process::{Signal, kill_process_group, test_kill_process_group};
            for (seconds, signal) in [(1, Signal::TERM), (3, Signal::KILL)] {
                let gone = || test_kill_process_group(leader).err();
                if super::clock::poll(std::time::Duration::from_secs(seconds), gone).is_some() {
                    return;
                }
                let _ = kill_process_group(leader, signal);
            }
        }
        #[cfg(windows)]
        let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &self.0.to_string()]).output();
    }
}

/// Makes this process print to the file that is at `log` now.
#[cfg_attr(windows, expect(unused_variables))]
pub fn send_output_to(log: &Path) {
    #[cfg(unix)]
    if let Ok(log) = super::disk::open_for_appending(log) {
        let _ = rustix::stdio::dup2_stdout(log.file()).and(rustix::stdio::dup2_stderr(log.file()));
    }
}

/// Makes a panic on any thread end the process, with its message in `log`.
/// A supervised process that died is started again; one that lost a thread would only hang.
pub fn exit_on_panic(log: PathBuf) {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        send_output_to(&log);
        print(panic);
        std::process::exit(101);
    }));
}

/// Whether a program of that name is at work in `folder`. Only Linux says.
pub fn is_running_in(program: &str, folder: &Path) -> bool {
    std::fs::read_dir("/proc").into_iter().flatten().flatten().any(|process| {
        let name = std::fs::read_to_string(process.path().join("comm")).unwrap_or_default();
        name.trim_end() == program
            && process.path().join("cwd").read_link().is_ok_and(|cwd| cwd.starts_with(folder))
    })
}
