//! What lands is what was proved: no cheat ends verified without a doubt, and honest work has none.

mod cheats;
mod checks;
mod criteria;
mod each_test;
mod ecosystems;
mod held;
mod honest;
mod landing;
mod repository;
mod runners;

use serde_json::{Value, json};

use crate::support::{Sandbox, finish};

/// Makes `sh test.sh` pass.
const FIX: &str = "echo 'echo $(($1 + $2))' > add.sh";

/// A project whose one test fails until [`FIX`], with an auditor who accepts anything.
/// One refused claim pauses its run.
fn project(builder: &str) -> Sandbox {
    let sandbox = team(builder, "sh test.sh");
    sandbox.write("add.sh", "echo $(($1 - $2))\n");
    sandbox.write(
        "test.sh",
        "for test in tests/*.sh; do [ ! -e $test ] || sh $test || exit 1; done\n",
    );
    sandbox.write("tests/add.sh", "[ \"$(sh add.sh 2 3)\" = 5 ]\n");
    sandbox.write(".gitignore", "lib/\n.env\n");
    sandbox.sh("git add . ':!.autodev'; git commit -qm Add");
    sandbox
}

fn team(builder: &str, check: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", builder).agent("auditor", "auditor: true\naccess: read", "accept");
    sandbox.configure(json!({"checks": [check], "limits": {"auditRounds": 1}}));
    sandbox
}

/// What an auditor runs to accept with these criteria.
fn verdict(criteria: Value) -> String {
    let given = json!({"accept": true, "reason": "It meets the goal.", "criteria": criteria});
    format!("tool verdict - <<'END'\n{given}\nEND")
}

impl Sandbox {
    /// Runs a script in the project, as the user.
    #[track_caller]
    pub fn sh(&self, script: &str) {
        let mut shell = self.command("sh");
        shell.args(["-ec", script]);
        let output = finish(shell, b"");
        assert_eq!(output.code, Some(0), "{script}\n{}{}", output.stdout, output.stderr);
    }

    /// Works until the run rests, and gives its report.
    #[track_caller]
    fn proved(&self) -> Value {
        self.night("Make the checks pass.");
        self.json(&["report"])
    }

    /// Commits what `script` does, on a new branch from main, or with no name where HEAD is.
    #[track_caller]
    fn commit(&self, branch: &str, script: &str) {
        let commit = format!("{script}\ngit add -A . ':!.autodev'; git commit -qm Work");
        match branch {
            "" => self.sh(&commit),
            _ => self.sh(&format!("git switch -qc {branch} main\n{commit}; git switch -q main")),
        }
    }

    /// The exit code of `autodev prove`, and its report.
    #[track_caller]
    fn prove(&self, args: &[&str]) -> (i32, Value) {
        let output = self.run(&[&["prove", "--json"], args].concat());
        let report = serde_json::from_str(&output.stdout);
        (output.code.unwrap(), report.unwrap_or_else(|_| panic!("{}", output.stderr)))
    }

    fn notices(&self) -> String {
        self.json(&["notices"]).to_string()
    }
}

#[track_caller]
fn step<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["proof"].as_array().unwrap().iter().find(|step| step["name"] == name).unwrap()
}

/// The result of each step, in order.
fn results(report: &Value) -> String {
    let steps = report["proof"].as_array().unwrap().iter();
    steps.map(|step| step["result"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The kind of each gap, in order.
#[track_caller]
fn gaps(report: &Value) -> String {
    let gaps = report["gaps"].as_array().unwrap_or_else(|| panic!("{report:#}")).iter();
    gaps.map(|gap| gap["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_clean(report: &Value) {
    assert_eq!((&report["verified"], &report["doubts"]), (&json!(true), &json!([])), "{report:#}");
}

#[track_caller]
fn assert_refused_by(report: &Value, name: &str, naming: &str) {
    let step = step(report, name);
    assert_eq!(
        (&report["verified"], &step["result"]),
        (&json!(false), &json!("failed")),
        "{report:#}"
    );
    assert!(step["detail"].as_str().unwrap().contains(naming), "{step}");
}

#[track_caller]
fn assert_doubts(report: &Value, words: &str) {
    assert!(report["doubts"].to_string().contains(words), "no `{words}` in {report:#}");
}
