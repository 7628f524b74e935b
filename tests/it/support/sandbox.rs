//! A scratch home and repository, with an emptied environment and a fixed git config.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub const AUTODEV: &str = env!("CARGO_BIN_EXE_autodev");

const PRELUDE: &str = include_str!("../../agent-prelude.sh");

pub struct Sandbox {
    pub home: PathBuf,
    pub project: PathBuf,
    /// For what agents and tests leave outside the project.
    pub scratch: PathBuf,
    /// First on `PATH`, for fake programs.
    pub bin: PathBuf,
    /// The whole environment of every program that it starts.
    pub env: BTreeMap<String, String>,
    /// The programs that it starts are refused what a file's mode refuses, also under root.
    pub obeys_modes: bool,
    _folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// An empty folder that is no repository and is not trusted.
    pub fn bare() -> Self {
        let folder = tempfile::Builder::new().prefix("autodev-test-").tempdir().unwrap();
        let [home, project, scratch, bin, tmp] =
            ["home", "project", "scratch", "bin", "tmp"].map(|name| {
                let path = folder.path().canonicalize().unwrap().join(name);
                fs::create_dir(&path).unwrap();
                path
            });
        let git = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";
        fs::write(home.join(".gitconfig"), git).unwrap();
        let show = |path: &Path| path.display().to_string();
        // No test may reach the machine's own buses, which can notify, inhibit and suspend.
        let no_bus = format!("unix:path={}/no-bus", tmp.display());
        let env = [
            ("HOME", show(&home)),
            ("PATH", format!("{}:/usr/bin:/bin", bin.display())),
            ("TMPDIR", show(&tmp)),
            ("XDG_RUNTIME_DIR", show(&tmp)),
            ("SCRATCH", show(&scratch)),
            ("TZ", "UTC".into()),
            ("LANG", "C.UTF-8".into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("DBUS_SESSION_BUS_ADDRESS", no_bus.clone()),
            ("DBUS_SYSTEM_BUS_ADDRESS", no_bus),
        ];
        let env = env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { home, project, scratch, bin, env, obeys_modes: false, _folder: folder }
    }

    /// A repository with one commit, not yet trusted.
    pub fn repository() -> Self {
        let sandbox = Self::bare();
        sandbox.write("README.md", "A project.\n");
        sandbox.git(&["init", "-q"]);
        sandbox.git(&["add", "."]);
        sandbox.git(&["commit", "-qm", "Begin"]);
        sandbox
    }

    /// A trusted repository with quick retries, and no team yet. Its jobs are confined, as users' are.
    /// Most scripted agents write no tests, so their lines are not mutated.
    pub fn new() -> Self {
        let sandbox = Self::repository();
        sandbox.configure(json!({"retry": {"baseSeconds": 0.01}, "proof": {"mutationMinutes": 0}}));
        sandbox.ok(&["trust", "--yes"]);
        sandbox
    }

    /// For a test whose agents or checks reach outside the project and the scratch folder.
    pub fn unconfined(self) -> Self {
        self.configure(json!({"sandbox": {"mode": "off"}}));
        self
    }

    /// Adds a participant that runs `script` each turn, on a `command` provider of the same id.
    pub fn agent(&self, id: &str, front_matter: &str, script: &str) -> &Self {
        self.provider(id, script);
        let file = format!("---\nprovider: {id}\n{front_matter}\n---\nYou are the {id}.\n");
        self.write(&format!(".autodev/participants/{id}.md"), file);
        self
    }

    /// Adds a `command` provider that runs `script` in `sh`, after [`PRELUDE`].
    pub fn provider(&self, id: &str, script: &str) -> &Self {
        let path = self.script(id, script);
        self.configure(json!({"providers": {id: {"kind": "command", "command": ["sh", path]}}}))
    }

    /// Writes `$SCRATCH/ID.sh`: [`PRELUDE`], and then `script`.
    pub fn script(&self, id: &str, script: &str) -> PathBuf {
        let path = self.scratch.join(format!("{id}.sh"));
        fs::write(&path, format!("{PRELUDE}\n{script}\n")).unwrap();
        path
    }

    /// Puts a shell script named `name` on `PATH`.
    pub fn program(&self, name: &str, script: &str) {
        // Written by a child: a descriptor of this process could leak into another test's fork,
        // and running the script would then fail with "text file busy".
        let mut write = self.command("sh");
        write.args(["-c", r#"cat > "$0" && chmod +x "$0""#]).arg(self.bin.join(name));
        assert_eq!(finish(write, format!("#!/bin/sh\n{script}\n").as_bytes()).code, Some(0));
    }

    /// Merges `settings` into the project's config, as an editor would. The scratch folder is opened too.
    pub fn configure(&self, settings: Value) -> &Self {
        fn merge(into: &mut Value, from: Value) {
            match (into, from) {
                (Value::Object(into), Value::Object(from)) => {
                    from.into_iter().for_each(|(key, from)| {
                        merge(into.entry(key).or_insert(Value::Null), from)
                    });
                }
                (into, from) => *into = from,
            }
        }
        let text = fs::read_to_string(self.project.join(".autodev/config.json"));
        let mut config = text.map_or(json!({}), |text| serde_json::from_str(&text).unwrap());
        if config["sandbox"]["writable"].is_null() {
            merge(&mut config, json!({"sandbox": {"writable": [self.scratch]}}));
        }
        merge(&mut config, settings);
        self.write(".autodev/config.json", format!("{config:#}\n"));
        self
    }

    /// `program`, in the project, with the sealed environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(&program);
        if self.obeys_modes && self.home.metadata().unwrap().uid() == 0 {
            command = Command::new("setpriv");
            command.arg("--bounding-set=-dac_override,-dac_read_search").arg("--inh-caps=-all");
            command.arg(program);
        }
        command.env_clear().envs(&self.env).current_dir(&self.project).stdin(Stdio::null());
        command
    }

    pub fn autodev(&self, args: &[&str]) -> Command {
        let mut command = self.command(AUTODEV);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        finish(self.autodev(args), b"")
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, Some(0), "autodev {args:?}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    /// The stderr of a command that must exit 1.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, Some(1), "autodev {args:?}\n{}{}", output.stdout, output.stderr);
        output.stderr
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = self.command("git");
        git.args(args);
        let output = finish(git, b"");
        assert_eq!(output.code, Some(0), "git {args:?}\n{}", output.stderr);
        output.stdout.trim_end().to_owned()
    }

    /// Writes a file of the project, and the folders that it needs.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.project.join(path)).unwrap()
    }

    pub fn status(&self) -> Value {
        self.json(&["status"])
    }

    pub fn state_dir(&self) -> PathBuf {
        self.status()["stateDir"].as_str().unwrap().into()
    }

    pub fn posts(&self) -> Vec<Value> {
        serde_json::from_value(self.json(&["thread"])).unwrap()
    }

    /// The events of one type, or of one family such as `gate`.
    pub fn events(&self, kind: &str) -> Vec<Value> {
        serde_json::from_value(self.json(&["logs", "--type", kind])).unwrap()
    }

    /// Works towards `goal` until the run rests, and gives its status.
    #[track_caller]
    pub fn night(&self, goal: &str) -> Value {
        let output = self.run(&["run", goal]);
        assert!(matches!(output.code, Some(0 | 3)), "{}{}", output.stdout, output.stderr);
        self.status()
    }

    #[track_caller]
    pub fn await_status(&self, status: &str) -> Value {
        eventually(status, || Some(self.status()).filter(|now| now["status"] == status))
    }

    /// How many turns a scripted participant has begun.
    pub fn turns_of(&self, id: &str) -> u32 {
        let count = fs::read_to_string(self.scratch.join(format!("{id}.count")));
        count.map_or(0, |count| count.trim().parse().unwrap())
    }

    /// The prompt of a scripted participant's `n`th turn, once that has begun.
    #[track_caller]
    pub fn prompt(&self, id: &str, n: u32) -> String {
        until(&format!("turn {n} of {id}"), || self.turns_of(id) >= n);
        fs::read_to_string(self.scratch.join(format!("{id}.{n}.prompt"))).unwrap()
    }

    /// Lets a script that said `await NAME` go on.
    pub fn release(&self, name: &str) {
        fs::write(self.scratch.join(name), "").unwrap();
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}{}", self.run(&["status"]).stdout, self.run(&["logs", "-n", "40"]).stdout);
        }
        self.env.remove("AUTODEV_TEST_FAULT");
        self.run(&["stop"]);
        if self.home.join(".autodev/backlogs").exists() {
            if std::thread::panicking() {
                eprintln!("{}", self.run(&["tasks"]).stdout);
            }
            self.run(&["task", "stop"]);
        }
    }
}

/// Runs `command` to its end with `input` on stdin.
pub fn finish(mut command: Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output {
        code: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// Polls until `ready` gives a value. The deadline is generous, since it only bounds a failure.
#[track_caller]
pub fn eventually<T>(what: &str, mut ready: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        // Most looks start a process, which takes the cores from what is awaited.
        let pause = began.elapsed() / 3;
        std::thread::sleep(pause.clamp(Duration::from_millis(25), Duration::from_millis(400)));
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}
