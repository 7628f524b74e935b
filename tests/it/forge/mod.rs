//! Issues and pull requests, with the real `gh` and `glab`, a mock forge and a bare repository.

mod feedback;
mod follow_up;
mod history;
mod issues;
mod job;
mod mock;
mod publish;
mod pushing;
mod tasks;

use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::MutexGuard;

use serde_json::{Value, json};

use crate::support::cli::{closed_port, on_path};
use crate::support::{Sandbox, eventually, finish, until};
use mock::{Job, Mock, Note, Pull, World};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cli {
    /// The system's, which in Debian 12 is the oldest that must work.
    OldGh,
    Gh,
    Glab,
}

/// Makes a test of each function for each of the CLIs named.
macro_rules! with_each {
    ($($test:ident: $($name:ident)+;)+) => {$(
        mod $test {
            $(#[test] fn $name() { super::$test(super::with_each!(@$name)) })+
        }
    )+};
    (@old_gh) => { $crate::forge::Cli::OldGh };
    (@gh) => { $crate::forge::Cli::Gh };
    (@glab) => { $crate::forge::Cli::Glab };
}
use with_each;

/// A project with a builder and a check, whose `origin` is on a mock forge.
struct Site {
    sandbox: Sandbox,
    mock: Mock,
    cli: Cli,
}

impl Site {
    fn new(cli: Cli) -> Self {
        let mut sandbox = Sandbox::new();
        let mock = Mock::start(&sandbox.scratch, cli == Cli::Glab);
        let name = if cli == Cli::Glab { "glab" } else { "gh" };
        let recent = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/forge-clis/bin").join(name);
        let program = if cli != Cli::OldGh && recent.exists() { recent } else { on_path(name) };
        symlink(program, sandbox.bin.join(name)).unwrap();
        let env = [
            // Whatever a program still tries to fetch goes to a closed port of this machine.
            ("HTTPS_PROXY", &*closed_port()),
            ("NO_PROXY", "127.0.0.1"),
            // Collecting garbage is a fifth of these programs' short lives.
            ("GOGC", "off"),
            ("GH_TELEMETRY", "0"),
            ("GLAB_SEND_TELEMETRY", "false"),
            ("GLAB_CHECK_UPDATE", "false"),
            if cli == Cli::Glab {
                ("GITLAB_TOKEN", "no-real-token")
            } else {
                ("GH_TOKEN", "no-real-token")
            },
        ];
        sandbox.env.extend(env.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let mut configure = sandbox.command(sandbox.bin.join(name));
        if cli == Cli::Glab {
            sandbox.env.insert("GITLAB_HOST".into(), mock.place.clone());
            configure.args(["config", "set", "api_protocol", "http", "--host", &mock.place]);
        } else {
            configure.args(["config", "set", "http_unix_socket", &mock.place]);
        }
        assert_eq!(finish(configure, b"").code, Some(0));
        sandbox.agent("builder", "", "echo $N > work.txt; claim");
        sandbox.configure(json!({"checks": ["test -f README.md"]}));
        let site = Self { sandbox, mock, cli };
        site.add_remote("origin", "acme/shop");
        site.git(&["push", "-q", "origin", "main"]);
        site
    }

    /// A site whose run is complete and verified.
    fn proved(cli: Cli) -> Self {
        let site = Self::new(cli);
        assert_eq!(site.night("Add a file")["status"], "completed");
        site
    }

    /// A site with a backlog that has run, in which each task has written a file of its own.
    fn with_night(cli: Cli, tasks: &[(&str, &[&str])]) -> Self {
        let site = Self::new(cli);
        site.night_of(tasks);
        site
    }

    fn night_of(&self, tasks: &[(&str, &[&str])]) {
        self.agent("builder", "", r#"echo "$AUTODEV_TASK" > "$AUTODEV_TASK.txt"; claim"#);
        for (id, flags) in tasks {
            self.add_task(id, flags, "");
        }
        assert_eq!(self.run_tasks(), 0);
    }

    /// Has a task rebuilt on the base as it is, and waits for its proof.
    fn sync(&self, id: &str) {
        self.run(&["--task", id, "sync"]);
        until("the proof", || {
            self.task(id)["status"] != "queued" && self.task(id)["status"] != "running"
        });
    }

    /// Runs git in `acme/shop`.
    fn remote(&self, args: &[&str]) -> String {
        self.git(&[&["-C", &self.bare("acme/shop")], args].concat())
    }

    /// Somebody else commits what `script` does to `branch`, and pushes it.
    fn commit_on_remote(&self, branch: &str, script: &str) {
        let bare = self.bare("acme/shop");
        self.sh(&format!(
            r#"cd "$(mktemp -d)"; git clone -qb {branch} '{bare}' .; {script}
            git add .; git commit -qm Theirs; git push -qf origin {branch}"#
        ));
    }

    /// Merges the pull request at `index`, as the forge's button does.
    fn merge(&self, index: usize, squash: bool) {
        let Pull { base, branch, .. } = self.world().pulls[index].clone();
        let tree = self.remote(&["merge-tree", "--write-tree", &base, &branch]);
        let parents = ["-p", &base, "-p", &branch];
        let parents = &parents[..if squash { 2 } else { 4 }];
        let commit = self.remote(&[&["commit-tree", "-m", "Merged", &tree], parents].concat());
        self.remote(&["update-ref", &format!("refs/heads/{base}"), &commit]);
        self.world().end(index, "merged");
    }

    /// The files that the pull request at `index` shows.
    fn shown(&self, index: usize) -> String {
        let Pull { base, branch, .. } = self.world().pulls[index].clone();
        self.remote(&["diff", "--name-only", &format!("{base}...{branch}")]).replace('\n', " ")
    }

    /// Adds a remote on the forge, whose pushes go to a bare repository.
    fn add_remote(&self, name: &str, path: &str) {
        let (url, bare) = (format!("{}/{path}.git", self.world().web), self.bare(path));
        self.git(&["init", "-q", "--bare", &bare]);
        self.git(&["remote", "add", name, &url]);
        self.git(&["config", &format!("url.{bare}.pushInsteadOf"), &url]);
    }

    fn bare(&self, path: &str) -> String {
        self.scratch.join(path).display().to_string()
    }

    /// The names of all that `acme/shop` holds.
    fn pushed(&self) -> Vec<String> {
        let refs = self.remote(&["for-each-ref", "--format=%(refname:short)"]);
        refs.lines().map(str::to_owned).collect()
    }

    fn branch(&self) -> String {
        self.git(&["branch", "--show-current"])
    }

    fn world(&self) -> MutexGuard<'_, World> {
        self.mock.world.lock().unwrap()
    }

    /// The one pull request that there must be.
    #[track_caller]
    fn pull(&self) -> Pull {
        let pulls = self.world().pulls.clone();
        assert_eq!(pulls.len(), 1, "{pulls:#?}");
        pulls[0].clone()
    }

    fn report(&self) -> Value {
        self.json(&["report"])
    }

    /// What a request to open a pull request holds, and no other.
    fn creation(&self) -> &'static str {
        if self.cli == Cli::Glab {
            "POST /api/v4/projects/acme%2Fshop/merge_requests"
        } else {
            "createPullRequest"
        }
    }
}

impl Deref for Site {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

fn note(author: &'static str, body: &str) -> Note {
    Note { author, body: body.into(), ..Note::default() }
}

fn job(id: u64, log: Option<&'static str>) -> Job {
    Job { id, log, ..Job::default() }
}
