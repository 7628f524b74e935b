//! A command that goes on while the test does, such as a follower.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::{AUTODEV, Sandbox, eventually, until};

/// It is ended when dropped.
pub struct Background {
    child: Child,
    stdout: PathBuf,
}

impl Sandbox {
    pub fn background(&self, args: &[&str]) -> Background {
        self.spawn(&mut self.autodev(args))
    }

    /// An `autodev` command on a terminal of its own, whose screen is the stdout.
    pub fn at_terminal(&self, args: &str) -> Background {
        let mut script = self.command("script");
        script.args(["-qefc", &format!("exec \"$AUTODEV\" {args}"), "/dev/null"]);
        self.spawn(script.env("AUTODEV", AUTODEV).env("TERM", "xterm").stdin(Stdio::piped()))
    }

    fn spawn(&self, command: &mut Command) -> Background {
        let stdout = self.scratch.join(format!("background-{}", fastrand::u64(..)));
        let child = command.stdout(File::create(&stdout).unwrap()).spawn().unwrap();
        Background { child, stdout }
    }
}

impl Background {
    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into_owned()
    }

    /// All that it has printed, once that ends a line and holds `text`.
    #[track_caller]
    pub fn await_text(&self, text: &str) -> String {
        eventually(text, || {
            Some(self.stdout()).filter(|it| it.ends_with('\n') && it.contains(text))
        })
    }

    /// Types `keys` once `prompt` is on the screen.
    #[track_caller]
    pub fn answer(&mut self, prompt: &str, keys: &str) {
        until(prompt, || self.stdout().contains(prompt));
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    pub fn signal(&self, name: &str) {
        let mut kill = Command::new("sh");
        kill.args(["-c", &format!("kill -{name} {}", self.child.id())]);
        assert!(kill.status().unwrap().success());
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        until("the command's end", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
