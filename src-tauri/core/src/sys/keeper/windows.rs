//! The keeper process on Windows, where a job object ends the descendants.

use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::process::{Child, Command, ExitStatus};

use crate::sys::lock::Lock;

/// Windows passes a child no fourth pipe, so the owner watches the leash and holds the job.
/// The job closes when the owner dies, which ends everything in it at once; no lock need outlive it.
pub(super) fn start(
    mut keeper: Command,
    mut leash: PipeReader,
    _: Option<&Lock>,
) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;
    let job = job()?;
    let keeper = keeper.spawn()?;
    job.assign_process(keeper.as_raw_handle() as isize).map_err(io::Error::other)?;
    std::thread::spawn(move || {
        let _ = io::copy(&mut leash, &mut io::sink());
        drop(job);
    });
    Ok(keeper)
}

pub(super) fn wait(mut keeper: Child) -> io::Result<ExitStatus> {
    keeper.wait()
}

/// The keeper's whole life: runs `argv` in a job that closes when the keeper exits.
pub fn keep(argv: &[OsString]) -> io::Result<i32> {
    let (program, arguments) = argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let job = job()?;
    job.assign_current_process().map_err(io::Error::other)?;
    // Closing the job here would end the keeper before it has given its exit code.
    std::mem::forget(job);
    let program = which::which(program).map_err(io::Error::other)?;
    Ok(Command::new(program).args(arguments).status()?.code().unwrap_or(1))
}

fn job() -> io::Result<win32job::Job> {
    let mut limits = win32job::ExtendedLimitInfo::new();
    win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())
        .map_err(io::Error::other)
}

/// A job object ends its processes with the keeper, so none is left to find.
pub fn kill_marked(_name: &str, _value: &str) {}
