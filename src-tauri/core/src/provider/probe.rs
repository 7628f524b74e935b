//! Asks an installed CLI for its version and its login, with no call to a model.

use std::path::PathBuf;
use std::time::Duration;

use super::dialogue::{Dialogue, Exit, Step};
use super::{Finished, Vendor, codex, lines, locate, process};
use crate::model::{Login, Outcome};
use crate::sys::{clock, keeper::Keeper};

const TIME_LIMIT: Duration = Duration::from_secs(20);
/// Its OAuth login is discontinued, so the file that it left proves nothing.
pub const QWEN_KEYS: [&str; 3] =
    ["OPENAI_API_KEY", "DASHSCOPE_API_KEY", "BAILIAN_CODING_PLAN_API_KEY"];

pub struct InstalledCli {
    pub path: PathBuf,
    /// `None` if the program does not run.
    pub version: Option<String>,
    pub older_than_tested: bool,
    pub login: Login,
}

/// `None` if the CLI is not installed.
pub fn probe(vendor: &Vendor) -> Option<InstalledCli> {
    let path = locate::vendor(vendor).ok()?.get_program().into();
    let (answer, login) = std::thread::scope(|scope| {
        let login = scope.spawn(|| login(vendor));
        (ask(vendor, &["--version"]), login.join().unwrap_or(Login::Unknown))
    });
    let version = answer.filter(|answer| answer.code == 0).map(|answer| version_in(&answer.said));
    let numbers = version.as_deref().map(locate::version_numbers).unwrap_or_default();
    let older_than_tested = !numbers.is_empty() && numbers < locate::version_numbers(vendor.tested);
    Some(InstalledCli { path, version, older_than_tested, login })
}

fn version_in(said: &str) -> String {
    let is_version =
        |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    let mut words =
        said.split_whitespace().map(|word| word.trim_start_matches('v').trim_end_matches('.'));
    words.find(is_version).unwrap_or("unknown").to_owned()
}

/// Only whether a credential is there. No credential is read, and a turn alone shows that it works.
fn login(vendor: &Vendor) -> Login {
    let status = |arguments: &[&str]| match ask(vendor, arguments).map(|answer| answer.code) {
        Some(0) => Login::LoggedIn,
        Some(1) => Login::LoggedOut,
        _ => Login::Unknown,
    };
    let set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let stored = |file: &str| dirs::home_dir().is_some_and(|home| home.join(file).is_file());
    let present = match vendor.id {
        "claude" => return status(&["auth", "status"]),
        // Its status knows neither this variable nor a provider of the user's own.
        "codex" if set("CODEX_API_KEY") => true,
        "codex" if codex::has_own_provider() => false,
        "codex" => return status(&["login", "status"]),
        "gemini" => set("GEMINI_API_KEY") || stored(".gemini/oauth_creds.json"),
        "opencode" => stored(".local/share/opencode/auth.json"),
        "qwen" => QWEN_KEYS.iter().any(|name| set(name)),
        "copilot" => ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"].into_iter().any(set),
        _ => false,
    };
    // These may also keep a login in the system's keyring, or need none.
    if present { Login::LoggedIn } else { Login::Unknown }
}

#[derive(Default)]
struct Answer {
    code: i32,
    said: String,
}

fn ask(vendor: &Vendor, arguments: &[&str]) -> Option<Answer> {
    let mut command = locate::vendor(vendor).ok()?;
    // A CLI obeys the config of the folder that it starts in, and the home folder is no project.
    command.args(arguments).current_dir(dirs::home_dir().filter(|home| home.is_dir())?);
    let mut answer = Answer::default();
    let finished =
        process::converse(&command, Box::new(&mut answer), &Keeper::default(), &mut drop);
    (finished.ok()?.outcome == Outcome::Done).then_some(answer)
}

impl Dialogue for &mut Answer {
    fn open(&mut self, steps: &mut Vec<Step>) {
        steps.extend([Step::CloseInput, Step::EndWithin(clock::patience(TIME_LIMIT))]);
    }

    fn hear(&mut self, output: &[u8], _: &mut Vec<Step>) {
        if self.said.len() < 1000 {
            self.said += &(lines::shown(output) + "\n");
        }
    }

    fn finish(self: Box<Self>, exit: &Exit) -> Finished {
        self.code = exit.code;
        Outcome::Done.into()
    }
}
