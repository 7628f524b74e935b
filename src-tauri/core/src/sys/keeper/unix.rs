//! The keeper process on Linux and macOS.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use command_fds::{CommandFdExt, FdMapping};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{self, Pid, Signal, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::sys::lock::Lock;
use crate::sys::sandbox;

const LEASH: RawFd = 3;
const LOCK: RawFd = 4;
/// Long enough for an agent CLI to save its session, and short enough to stop within ten seconds.
const GRACE: Duration = Duration::from_secs(5);
/// How long a program that asked for SIGINT has to itself, before the grace begins.
const LAST_WORDS: Duration = Duration::from_secs(3);

pub(super) fn start(
    mut keeper: Command,
    leash: PipeReader,
    lock: Option<&Lock>,
) -> io::Result<Child> {
    let lock = lock.map_or_else(|| File::open("/dev/null"), |lock| lock.0.try_clone())?;
    let leash = FdMapping { parent_fd: leash.into(), child_fd: LEASH };
    let lock = FdMapping { parent_fd: lock.into(), child_fd: LOCK };
    keeper.fd_mappings(vec![leash, lock]).map_err(io::Error::other)?.spawn()
}

/// Waits for the keeper. If it was itself killed, ends what is left of its session.
pub(super) fn wait(mut keeper: Child) -> io::Result<ExitStatus> {
    let (session, status) = (Pid::from_child(&keeper), keeper.wait()?);
    if status.code().is_none() {
        let all = processes();
        let members = all.iter().filter(|process| process.session == session);
        for pid in with_descendants(&all, members.map(|process| process.pid).collect()) {
            let _ = process::kill_process(pid, Signal::KILL);
        }
    }
    Ok(status)
}

/// Kills every process that was started with `name=value` in its environment. This finds what a
/// killed keeper left, also in a session of its own.
pub fn kill_marked(name: &str, value: &str) {
    let mark = format!("{name}={value}");
    let is_marked = |pid: &Pid| {
        let environment = std::fs::read(format!("/proc/{}/environ", pid.as_raw_nonzero()));
        environment.is_ok_and(|all| all.split(|byte| *byte == 0).any(|it| it == mark.as_bytes()))
    };
    // Again, for those that were forked meanwhile.
    crate::sys::clock::poll(GRACE, || {
        let others =
            processes().into_iter().map(|it| it.pid).filter(|pid| *pid != process::getpid());
        let killed = others
            .filter(is_marked)
            .filter(|pid| process::kill_process(*pid, Signal::KILL).is_ok());
        (killed.count() == 0).then_some(())
    });
}

enum Wake {
    ChildEnded,
    /// A byte came down the leash.
    InterruptFirst,
    End,
}

/// The keeper's whole life: runs `argv`, ends what it leaves, and gives its exit code.
pub fn keep(argv: &[OsString]) -> io::Result<i32> {
    let (program, arguments) = argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let (leash, _lock) = (inherit(LEASH)?, inherit(LOCK)?);
    crate::sys::process::leave_terminal();
    // Orphans become this process's children, so that `setsid` hides nothing from it.
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    let wakes = listen(leash)?;

    let holders = sandbox::holders(argv);
    if holders > 0 {
        sandbox::shut_out_abstract_sockets();
    }
    let mut command = Command::new(program);
    command.args(arguments).process_group(0);
    #[cfg(target_os = "linux")]
    end_with_parent(&mut command);
    let child = Pid::from_child(&command.spawn().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot start {}: {error}", program.display()))
    })?);
    // A program that closes its stdin must not leave its owner writing to this copy of the pipe.
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;

    let mut code = None;
    let mut interrupt = false;
    while code.is_none() {
        match wakes.recv() {
            Ok(Wake::ChildEnded) => _ = reap(child, &mut code),
            Ok(Wake::InterruptFirst) => interrupt = true,
            Ok(Wake::End) | Err(_) => break,
        }
    }
    if interrupt && code.is_none() {
        let _ = process::kill_process(line_from(child).nth(holders).unwrap_or(child), Signal::INT);
        let sent = Instant::now();
        while code.is_none() && sent.elapsed() < LAST_WORDS {
            let _ = wakes.recv_timeout(Duration::from_millis(50));
            reap(child, &mut code);
        }
    }
    let started = Instant::now();
    // A sandbox's own processes are spared, unless its program has yet to start or has gone.
    let line = (holders > 0 && code.is_none()).then(|| line_from(child).take(holders + 1));
    let mut asked: Vec<Pid> = line.into_iter().flatten().collect();
    asked.truncate(if asked.len() > holders { holders } else { 0 });
    while reap(child, &mut code) || group_lives(child) {
        let impatient = started.elapsed() > GRACE;
        for pid in with_descendants(&processes(), vec![process::getpid()]).split_off(1) {
            if impatient {
                let _ = process::kill_process(pid, Signal::KILL);
            } else if !asked.contains(&pid) {
                asked.push(pid);
                let _ = process::kill_process(pid, Signal::TERM);
            }
        }
        if !cfg!(target_os = "linux") {
            let signal = if impatient { Signal::KILL } else { Signal::TERM };
            let _ = process::kill_process_group(child, signal);
        }
        let _ = wakes.recv_timeout(Duration::from_millis(50));
    }
    Ok(code.unwrap_or(1))
}

/// The last resort, for when the keeper and its owner are killed together.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_parent(command: &mut Command) {
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(|| Ok(process::set_parent_process_death_signal(Some(Signal::TERM))?));
    }
}

#[allow(unsafe_code)]
fn inherit(fd: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: `start` put an open descriptor at this number, and this is its only owner.
    let fd = unsafe { OwnedFd::from_raw_fd(fd) };
    fcntl_setfd(&fd, FdFlags::CLOEXEC)?;
    Ok(fd)
}

fn listen(leash: OwnedFd) -> io::Result<mpsc::Receiver<Wake>> {
    let (sender, wakes) = mpsc::channel();
    let mut signals = Signals::new([SIGCHLD, SIGTERM, SIGINT, SIGHUP])?;
    let on_signal = sender.clone();
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _ = on_signal.send(if signal == SIGCHLD { Wake::ChildEnded } else { Wake::End });
        }
    });
    std::thread::spawn(move || {
        let mut leash = File::from(leash);
        while leash.read_exact(&mut [0]).is_ok() {
            let _ = sender.send(Wake::InterruptFirst);
        }
        let _ = sender.send(Wake::End);
    });
    Ok(wakes)
}

/// Collects every child that has ended, and says whether any is left.
fn reap(program: Pid, code: &mut Option<i32>) -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((pid, status))) if pid == program => {
                *code = status.exit_status().or(status.terminating_signal().map(|n| 128 + n));
            }
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) => return true,
            Err(_) => return false,
        }
    }
}

/// Without a subreaper, the program's group is all that can be found of its orphans.
fn group_lives(program: Pid) -> bool {
    !cfg!(target_os = "linux") && process::test_kill_process_group(program).is_ok()
}

/// `first`, its eldest child, and so on.
fn line_from(first: Pid) -> impl Iterator<Item = Pid> {
    let all = processes();
    let eldest = move |parent| all.iter().find(|it| it.parent == parent).map(|it| it.pid);
    std::iter::successors(Some(first), move |parent| eldest(*parent))
}

struct Process {
    pid: Pid,
    parent: Pid,
    session: Pid,
}

/// Every process that `/proc` lists.
fn processes() -> Vec<Process> {
    let read = |entry: std::fs::DirEntry| {
        let pid = |text: &str| Pid::from_raw(text.parse().ok().filter(|pid| *pid > 0)?);
        let own = pid(entry.file_name().to_str()?)?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The name before the fields may itself hold spaces and brackets.
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
        let parent = pid(fields.nth(1)?)?;
        Some(Process { pid: own, parent, session: pid(fields.nth(1)?).unwrap_or(own) })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

fn with_descendants(all: &[Process], mut found: Vec<Pid>) -> Vec<Pid> {
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        found.extend(
            all.iter().filter(|process| process.parent == parent).map(|process| process.pid),
        );
        next += 1;
    }
    found
}
