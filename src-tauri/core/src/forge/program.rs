//! Running `gh`, `glab` or a git command that reaches the network: with nobody to ask, for a
//! limited time, and with a failure that says which of the usual things is wrong.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::model::{Error, ErrorKind, Result, text};
use crate::sys::keeper::{Keeper, Kept};

const CALL_LIMIT: Duration = Duration::from_secs(120);
/// Of longer output, which only a log is, the end is kept.
const OUTPUT_BYTES: usize = 32 << 20;

/// These would aim git at another repository, or make a CLI print for a terminal. All else stays,
/// such as `GIT_SSH_COMMAND`: it may be how the user logs in.
const UNSET: [&str; 11] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "CLICOLOR_FORCE",
    "GH_FORCE_TTY",
    "GH_DEBUG",
    "GLAB_DEBUG_HTTP",
    "DEBUG",
];

pub struct Ran {
    /// `None` if it was ended for taking too long.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: Command, input: &str, limit: Duration) -> Result<Ran> {
    run_by(Keeper::spawn, command, input, limit)
}

/// Gives all that it printed as `stdout`, in the order that a terminal would show.
pub fn run_merged(command: Command, limit: Duration) -> Result<Ran> {
    run_by(Keeper::spawn_merged, command, "", limit)
}

fn run_by(
    spawn: fn(&Keeper, &Command) -> Result<Kept>,
    mut command: Command,
    input: &str,
    limit: Duration,
) -> Result<Ran> {
    for name in UNSET {
        command.env_remove(name);
    }
    command.envs([("GIT_TERMINAL_PROMPT", "0"), ("NO_COLOR", "1"), ("LANGUAGE", "en")]);
    let keeper = &Keeper::default();
    let mut kept = spawn(keeper, &command)?;
    let (stdin, stdout, stderr) = (kept.stdin.take(), kept.stdout.take(), kept.stderr.take());
    let (stdout, stderr) = std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            if ended.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout) {
                keeper.cut();
            }
        });
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        let stderr = scope.spawn(|| end_of(stderr));
        (end_of(stdout), stderr.join().unwrap_or_default())
    });
    let status = kept.wait()?;
    Ok(Ran { code: if keeper.is_cut() { None } else { status.code() }, stdout, stderr })
}

fn end_of(pipe: Option<impl Read>) -> String {
    let (Some(mut pipe), mut bytes) = (pipe, Vec::new()) else { return String::new() };
    while let Ok(1..) = pipe.by_ref().take(1 << 20).read_to_end(&mut bytes) {
        if bytes.len() > OUTPUT_BYTES {
            bytes.drain(..OUTPUT_BYTES / 2);
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A forge's CLI, aimed at one host.
pub struct Cli {
    program: &'static str,
    host: String,
    folder: PathBuf,
}

impl Cli {
    pub fn new(program: &'static str, host: &str, folder: &Path) -> Self {
        Self { program, host: host.to_owned(), folder: folder.to_owned() }
    }

    /// What the command prints.
    pub fn text(&self, arguments: &[&str], input: &str) -> Result<String> {
        let Self { program, host, folder } = self;
        let path = which::which(program).map_err(|_| {
            Error::refused(
                format!("`{program}` is not installed, and AutoDev reaches {host} through it."),
                format!("Install it, then log in with `{program} auth login --hostname {host}`."),
            )
        })?;
        let mut command = Command::new(path);
        command.args(arguments).current_dir(folder).envs([
            ("GH_PROMPT_DISABLED", "1"),
            ("GH_NO_UPDATE_NOTIFIER", "1"),
            ("GLAB_NO_PROMPT", "1"),
            ("GLAB_CHECK_UPDATE", "false"),
        ]);
        // The user's own value for this host may also say that it is served without TLS.
        let own = std::env::var("GITLAB_HOST").unwrap_or_default();
        if own.trim_end_matches('/').rsplit("://").next() != Some(host.as_str()) {
            command.env("GITLAB_HOST", host);
        }
        let ran = run(command, input, CALL_LIMIT)?;
        if ran.code == Some(0) { Ok(ran.stdout) } else { Err(self.failure(&ran)) }
    }

    /// The object that the command prints.
    pub fn object(&self, arguments: &[&str]) -> Result<Value> {
        let mut values = self.list(arguments)?;
        values.pop().filter(Value::is_object).ok_or_else(|| self.unreadable("it is empty"))
    }

    /// The items of the lists that the command prints: one list for each page, or none at all.
    pub fn list(&self, arguments: &[&str]) -> Result<Vec<Value>> {
        items(&self.text(arguments, "")?).map_err(|cause| self.unreadable(&cause.to_string()))
    }

    pub fn unreadable(&self, cause: &str) -> Error {
        Error::system(
            format!("The answer of `{}` cannot be read: {cause}.", self.program),
            format!("Try again. If it stays so, update `{}`.", self.program),
        )
    }

    /// A rejected token and an outage have the same exit code, so the words have to tell.
    fn failure(&self, ran: &Ran) -> Error {
        let Self { program, host, .. } = self;
        let busy = |message| Error::new(ErrorKind::Busy, message, "Try again in a few minutes.");
        let Some(code) = ran.code else {
            return busy(format!("{host} gave `{program}` no answer in two minutes."));
        };
        let said = console::strip_ansi_codes(&ran.stderr);
        let said = said.rsplit_once(" ERROR ").map_or(&*said, |(_, last)| last).trim();
        let said =
            if said.is_empty() { format!("exit code {code}.") } else { text::sentence(said) };
        let says = |pattern: &str| {
            regex_lite::Regex::new(&format!("(?i){pattern}")).is_ok_and(|it| it.is_match(&said))
        };
        let status = |digits: &str| says(&format!(r"(^|HTTP |: |code )({digits})\b"));
        let rejected =
            || Error::refused(format!("{host} refused that: {said}"), "Fix that, then try again.");
        if status("429") || says("rate limit|too quickly") {
            busy(format!("{host} has reached its rate limit for your account: {said}"))
        } else if code == 4 || status("401") || says("bad credentials|auth login") {
            let cause =
                if code == 4 { ".".into() } else { format!(", or its login is refused: {said}") };
            Error::refused(
                format!("`{program}` is not logged in to {host}{cause}"),
                format!("Run `{program} auth login --hostname {host}`."),
            )
        } else if status("400|405|409|413|422") {
            rejected()
        } else if status(r"408|5\d\d")
            || says("dial (tcp|unix)|error connecting|timeout|reset by|EOF|something went wrong")
        {
            busy(format!("{host} cannot be reached, or has a fault: {said}"))
        } else if status("404|410") || says("could not resolve to|disabled issues") {
            Error::not_found(
                format!("{host} does not have that, or hides it from you: {said}"),
                format!("Check it, and that `{program} auth status` names the right account."),
            )
        } else if status("403") || says("not accessible by|must be a collaborator") {
            Error::refused(
                format!("Your account on {host} has no right to do that: {said}"),
                format!("Ask for access, or see the token's scopes with `{program} auth status`."),
            )
        } else if says("GraphQL: ") {
            rejected()
        } else {
            Error::system(format!("`{program}` failed: {said}"), "Fix that, then try again.")
        }
    }
}

/// `None` for what the login may not see, or the forge does not have.
pub fn if_available<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Refused) => Ok(None),
        answer => answer.map(Some),
    }
}

fn items(output: &str) -> serde_json::Result<Vec<Value>> {
    let mut items = Vec::new();
    for page in serde_json::Deserializer::from_str(output).into_iter() {
        match page? {
            Value::Array(page) => items.extend(page),
            Value::Null => {}
            item => items.push(item),
        }
    }
    Ok(items)
}

/// Reads a reply, in which forges give `null` for an empty text or a deleted account.
pub trait Reply {
    fn text(&self, pointer: &str) -> String;
    fn number(&self, pointer: &str) -> u64;
    fn items(&self, pointer: &str) -> &[Value];
}

impl Reply for Value {
    fn text(&self, pointer: &str) -> String {
        self.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned()
    }

    fn number(&self, pointer: &str) -> u64 {
        self.pointer(pointer).and_then(Value::as_u64).unwrap_or_default()
    }

    fn items(&self, pointer: &str) -> &[Value] {
        self.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

/// `text` as one segment of a URL's path, or one value of its query.
pub fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_joined_and_no_output_is_no_items() {
        assert_eq!(items("[1,2][3]\n[]\n[4]").unwrap(), [1, 2, 3, 4]);
        for empty in ["", "\n", "[]", "null"] {
            assert!(items(empty).unwrap().is_empty());
        }
        assert!(items("[1][2").is_err());
    }

    #[test]
    fn a_number_in_an_address_is_no_status() {
        let kind = |stderr: &str| {
            let ran = Ran { code: Some(1), stdout: String::new(), stderr: stderr.into() };
            Cli::new("glab", "example.com", Path::new(".")).failure(&ran).kind
        };
        assert_eq!(kind("Get http://h/issues/401: 502 {message: down}."), ErrorKind::Busy);
        assert_eq!(kind("Get http://h/issues/502: 401 {message: no}."), ErrorKind::Refused);
        assert_eq!(kind("  \n   ERROR  \n\n  404 Not Found.  "), ErrorKind::NotFound);
        assert_eq!(kind("gh: API rate limit exceeded (HTTP 403)"), ErrorKind::Busy);
        assert_eq!(kind("gh: No branch fix-timeout (HTTP 422)"), ErrorKind::Refused);
        assert_eq!(kind("pull request create failed: GraphQL: No commits"), ErrorKind::Refused);
        assert_eq!(kind("GraphQL: Something went wrong while executing"), ErrorKind::Busy);
    }
}
