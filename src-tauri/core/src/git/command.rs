//! Running one git command, and turning its failure into an error that says why.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use crate::model::{Error, ErrorKind, Result, text};
use crate::store::TreeLock;
use crate::sys::side_by_side;

/// Git takes this name for an empty file on every system.
pub const NOWHERE: &str = "/dev/null";

/// The inherited variables that say who the user is and where their git is set up. Any other
/// could aim a command at a different repository or index.
const INHERITED: [&str; 8] = [
    "GIT_AUTHOR_EMAIL",
    "GIT_AUTHOR_NAME",
    "GIT_COMMITTER_EMAIL",
    "GIT_COMMITTER_NAME",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_SYSTEM",
    "GIT_EXEC_PATH",
];

/// Input of this size fits into any pipe, so writing it cannot block.
const PIPE_BYTES: usize = 4096;

pub struct Git {
    command: Command,
    verb: &'static str,
    args: Vec<OsString>,
    input: Vec<u8>,
    stdin: Option<std::fs::File>,
}

impl Git {
    /// `git VERB` in `folder`.
    pub fn new(folder: &Path, config: &[&str], verb: &'static str) -> Self {
        let mut command = Command::new("git");
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"GIT_") && !INHERITED.iter().any(|n| name == *n)
            {
                command.env_remove(name);
            }
        }
        command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        let git =
            Self { command, verb, args: Vec::new(), input: Vec::new(), stdin: None }.config(config);
        if cfg!(test) { git.unconfigured().env("XDG_CONFIG_HOME", NOWHERE) } else { git }
    }

    /// Gives each of `settings` as a `-c` option.
    pub fn config(mut self, settings: &[&str]) -> Self {
        self.command.args(settings.iter().flat_map(|setting| ["-c", setting]));
        self
    }

    /// Leaves out the machine's and the user's own git config.
    pub fn unconfigured(self) -> Self {
        self.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", NOWHERE)
    }

    /// Signs what the command writes with AutoDev's name.
    pub fn by_autodev(self) -> Self {
        ["GIT_AUTHOR", "GIT_COMMITTER"].iter().fold(self, |git, who| {
            git.env(&format!("{who}_NAME"), "AutoDev")
                .env(&format!("{who}_EMAIL"), "autodev@localhost")
        })
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    pub fn reading(self, file: std::fs::File) -> Self {
        Self { stdin: Some(file), ..self }
    }

    /// Makes a command that prints nothing hold the working tree's lock. If AutoDev is killed,
    /// nobody gets the lock while the command is still writing.
    pub fn holding(mut self, lock: &TreeLock) -> Result<Self> {
        self.command.stdout(lock.share()?);
        Ok(self)
    }

    pub fn run(self) -> Result<Vec<u8>> {
        success(self.verb, self.finish()?)
    }

    /// Like [`Self::run`], with an input that is too large to hold.
    pub fn run_fed(
        mut self,
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Vec<u8>> {
        let _span = self.span();
        let mut child = self.spawn(Stdio::piped())?;
        let stdin = child.stdin.take().map(BufWriter::new);
        // A write fails only once git has ended, and then its own complaint says more.
        let feed = || stdin.map(|mut stdin| feed(&mut stdin).and_then(|()| stdin.flush()));
        success(self.verb, side_by_side(feed, || child.wait_with_output()).1?)
    }

    /// The output as text, without the newline that ends it.
    pub fn text(self) -> Result<String> {
        Ok(trimmed(&self.run()?))
    }

    /// For a command whose exit code 1 means no: whether it said yes, and its output.
    pub fn answer(self) -> Result<(bool, Vec<u8>)> {
        let (verb, output) = (self.verb, self.finish()?);
        match output.status.code() {
            Some(code @ (0 | 1)) => Ok((code == 0, output.stdout)),
            _ => Err(failure(verb, &output)),
        }
    }

    /// Like [`Self::text`], with `None` for exit code 1.
    pub fn text_if_any(self) -> Result<Option<String>> {
        self.answer().map(|(yes, output)| yes.then(|| trimmed(&output)))
    }

    /// Whether the command exits 0. One that cannot start, or is killed, has given no answer.
    pub fn succeeds(self) -> Result<bool> {
        let (verb, output) = (self.verb, self.finish()?);
        Ok(output.status.code().ok_or_else(|| failure(verb, &output))? == 0)
    }

    /// For a command that examines files: whether they are sound. It fails if the command names
    /// no fault in them, or was kept from looking.
    pub fn finds_no_fault(self) -> Result<bool> {
        const FAULTS: [&str; 9] = [
            "missing",
            "corrupt",
            "broken",
            "invalid",
            "bad",
            "mismatch",
            "empty",
            "pack",
            "not a git repository",
        ];
        const OBSTACLES: [&str; 8] = [
            "permission denied",
            "input/output error",
            "out of memory",
            "cannot allocate",
            "too many open files",
            "temporarily unavailable",
            "stale file handle",
            "no space left",
        ];
        let verb = self.verb;
        let output = self.finish()?;
        let said = (trimmed(&output.stdout) + &trimmed(&output.stderr)).to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| said.contains(word));
        match output.status.code() {
            Some(0) => Ok(true),
            Some(_) if says(&FAULTS) && !says(&OBSTACLES) => Ok(false),
            _ => Err(failure(verb, &output)),
        }
    }

    /// Hands `take` the output a line at a time, a very long line in pieces, until it breaks.
    pub fn stream(
        mut self,
        take: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let _span = self.span();
        let mut child = self.spawn(Stdio::null())?;
        let stdout = child.stdout.take();
        let read = || -> io::Result<ControlFlow<()>> {
            let Some(mut reader) = stdout.map(BufReader::new) else {
                return Ok(ControlFlow::Continue(()));
            };
            let mut line = Vec::new();
            while (&mut reader).take(64 * 1024).read_until(b'\n', &mut line)? > 0 {
                if take(&line).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                line.clear();
            }
            Ok(ControlFlow::Continue(()))
        };
        let (flow, output) = side_by_side(read, || child.wait_with_output());
        let (flow, output) = (flow?, output?);
        if flow.is_break() || output.status.success() {
            return Ok(flow);
        }
        Err(failure(self.verb, &output))
    }

    /// Its end is logged with the time that it took.
    fn span(&self) -> tracing::span::EnteredSpan {
        tracing::debug_span!("git", verb = self.verb, args = ?self.args).entered()
    }

    fn spawn(&mut self, stdin: Stdio) -> Result<Child> {
        crate::sys::fault::git_point()?;
        self.command.arg(self.verb).args(&self.args).stdin(stdin).spawn().map_err(|cause| {
            Error::system(
                format!("Git cannot be started: {cause}."),
                "Check that git 2.38 or later is on PATH, and that the project's folder exists.",
            )
        })
    }

    fn finish(mut self) -> Result<Output> {
        let _span = self.span();
        let stdin = match self.stdin.take() {
            Some(file) => file.into(),
            None if self.input.is_empty() => Stdio::null(),
            None => Stdio::piped(),
        };
        Ok(output_of(self.spawn(stdin)?, &self.input)?)
    }
}

fn output_of(mut child: Child, input: &[u8]) -> io::Result<Output> {
    let stdin = child.stdin.take();
    // As in `run_fed`, a failed write needs no word of its own.
    let feed = || stdin.map(|mut stdin| stdin.write_all(input));
    if input.len() <= PIPE_BYTES {
        feed();
        return child.wait_with_output();
    }
    side_by_side(feed, || child.wait_with_output()).1
}

fn success(verb: &str, output: Output) -> Result<Vec<u8>> {
    if output.status.success() { Ok(output.stdout) } else { Err(failure(verb, &output)) }
}

fn trimmed(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end().to_owned()
}

fn failure(verb: &str, output: &Output) -> Error {
    let said = trimmed(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
    let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let cause = if lines.is_empty() { output.status.to_string() } else { lines.join(" ") };
    let cause = text::headline(&cause, 1000);
    let message = format!("`git {verb}` failed: {}.", cause.trim_end_matches('.'));
    let full = ["No space left on device", "Disk quota exceeded", "Out of diskspace"];
    if full.iter().any(|words| said.contains(words)) {
        return Error::new(ErrorKind::DiskFull, message, "Free some disk space, then try again.");
    }
    Error::system(message, "Fix that, then try again.")
}
