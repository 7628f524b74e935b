//! Running a gate's command or a helper, and keeping the end of what it prints.

use std::collections::VecDeque;
use std::io::Read;
use std::process::Command;
use std::time::Duration;

use super::keeper::Keeper;
use crate::model::Result;

const TAIL_BYTES: usize = 6 * 1024;

/// `line` as bash runs it where there is one, since people type `source`, and else as the system's shell.
pub fn command(line: &str) -> Command {
    let (program, flag) = match cfg!(windows) {
        true => ("cmd".into(), "/C"),
        false => (which::which_global("bash").unwrap_or("/bin/sh".into()), "-c"),
    };
    let mut command = Command::new(program);
    command.args([flag, line]);
    command
}

/// Runs `command` with `input` on stdin. Gives its exit code, and the end of stdout and stderr.
pub fn run(keeper: &Keeper, command: &Command, input: &[u8]) -> Result<(Option<i32>, String)> {
    let mut kept = keeper.spawn_merged(command)?;
    let (stdin, stdout) = (kept.stdin.take(), kept.stdout.take());
    let (mut tail, mut cut) = (VecDeque::new(), false);
    std::thread::scope(|scope| {
        // A program is free not to read its input.
        scope.spawn(|| stdin.map(|mut stdin| std::io::Write::write_all(&mut stdin, input)));
        let mut block = [0; 16 * 1024];
        while let Some(Ok(length @ 1..)) = stdout.as_ref().map(|mut stdout| stdout.read(&mut block))
        {
            tail.extend(&block[..length]);
            cut |= tail.len() > TAIL_BYTES;
            tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
        }
    });
    let output = String::from_utf8_lossy(tail.make_contiguous());
    let output = format!("{}{}", if cut { "[…]" } else { "" }, console::strip_ansi_codes(&output));
    Ok((kept.wait()?.code(), output))
}

/// Like [`run`], but the program is ended after `limit`, and then has no exit code.
pub fn run_within(
    limit: Duration,
    keeper: &Keeper,
    command: &Command,
    input: &[u8],
) -> Result<(Option<i32>, String)> {
    let (code, output) = keeper.within(limit, || run(keeper, command, input))?;
    Ok((if keeper.is_cut() { None } else { code }, output))
}
