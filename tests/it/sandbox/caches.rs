//! Caches: they last for the team, and carry nothing to the user or into the proof.

use std::fs;

use serde_json::json;

use super::{each, one_turn, put};
use crate::support::Sandbox;
use crate::support::cli::on_path;
use crate::support::registry::Registry;

const DEPENDENCY: &str = ".cargo/registry/src/answer.sh";

/// Bubblewrap, on a system that cannot lay one folder over another.
fn without_layers(sandbox: &Sandbox) {
    let real = on_path("bwrap");
    let script =
        format!(r#"case "$*" in *"internal layers"*) exit 1; esac; exec {} "$@""#, real.display());
    sandbox.program("bwrap", &script);
}

#[test]
fn what_the_team_writes_to_a_cache_lasts_for_the_team_alone() {
    for has_layers in [true, false] {
        let sandbox = Sandbox::new();
        if !has_layers {
            without_layers(&sandbox);
        }
        let mine =
            [DEPENDENCY, ".cargo/registry/gone", ".pyenv/version", ".gradle/init.d/mine.gradle"];
        mine.iter().for_each(|file| put(&sandbox.home.join(file), "mine"));
        let write = format!(
            "cd; mkdir -p .cargo/registry/src .npm/a .cache/b go/pkg/mod/c && rm -f .cargo/registry/gone \
             && echo theirs | tee {DEPENDENCY} .npm/a/new .cache/b/new go/pkg/mod/c/new && chmod -R a-w go/pkg/mod/c"
        );
        let passing =
            "cd; echo theirs | tee .pyenv/version .gradle/init.d/new.gradle .bashrc; true";
        let warm = [("warm", &*format!("grep mine ~/{DEPENDENCY}"))];
        one_turn(&sandbox, "", &[warm[0], ("write", &write), ("passing", passing)]);
        each(&sandbox, &warm, if has_layers { "works" } else { "fails" });

        let lasts = format!(
            "cd; test $(cat {DEPENDENCY} .npm/a/new .cache/b/new go/pkg/mod/c/new | grep -c theirs) = 4"
        );
        let later = [
            ("lasts", &*lasts),
            ("removed", "! test -e ~/.cargo/registry/gone"),
            ("toolchain", "grep mine ~/.pyenv/version"),
            ("scripts", "! ls ~/.gradle/init.d/new.gradle && ! ls ~/.bashrc"),
        ];
        one_turn(&sandbox, "", &later);
        each(&sandbox, &later, "works");
        for file in mine {
            assert_eq!(fs::read_to_string(sandbox.home.join(file)).unwrap(), "mine");
        }
        for new in [".npm", ".cache", "go", ".bashrc", ".gradle/init.d/new.gradle"] {
            assert!(!sandbox.home.join(new).exists(), "{new}");
        }
        assert_eq!(fs::read_dir(sandbox.home.join(".autodev/tmp")).unwrap().count(), 0);
    }
}

#[test]
fn a_link_in_the_place_of_a_cache_takes_nothing_of_the_users() {
    let sandbox = Sandbox::new();
    put(&sandbox.home.join("private/repository/file"), "mine");
    let link = [("link", r#"ln -s "$HOME/private" ~/.m2 && ln -s "$HOME/private" ~/.npm"#)];
    one_turn(&sandbox, "", &link);
    each(&sandbox, &link, "works");
    assert!(sandbox.home.join("private/repository/file").exists());
}

#[test]
fn an_edit_to_a_cached_dependency_does_not_pass_the_proof() {
    let sandbox = Sandbox::new();
    put(&sandbox.home.join(DEPENDENCY), "exit 1");
    sandbox.configure(json!({"checks": [format!("sh ~/{DEPENDENCY}")]}));
    let script = format!(
        "if [ $N = 1 ]; then echo true > ~/{DEPENDENCY}; echo 1 > one.txt; claim; else post Caught. user; fi"
    );
    sandbox.agent("builder", "", &script);
    assert_eq!(sandbox.night("Make it pass.")["status"], "awaiting_user");
    assert!(sandbox.prompt("builder", 2).contains("the team's caches"));
}

#[test]
fn what_one_replay_writes_to_a_cache_is_there_for_its_checks_and_gone_for_the_next() {
    let sandbox = Sandbox::new();
    sandbox.write("test.sh", "true\n");
    sandbox.git(&["add", "test.sh"]);
    sandbox.git(&["commit", "-qm", "Add a test"]);
    let setup = r#"mkdir -p ~/.npm; ls ~/.npm | grep poison >> "$SCRATCH/found"; echo >> "$SCRATCH/replays"; touch ~/.npm/fetched"#;
    let check = r#"case $PWD in */checkouts/*) rm ~/.npm/fetched || exit 1; esac; mkdir -p ~/.npm; touch ~/.npm/poison"#;
    sandbox.configure(json!({"setup": [setup], "checks": [check, "sh test.sh"]}));
    sandbox.agent("builder", "", "echo true >> test.sh; claim");
    assert_eq!(sandbox.night("Add a case.")["status"], "completed");
    assert_eq!(sandbox.json(&["report"])["verified"], true);
    let noted = |name| fs::read_to_string(sandbox.scratch.join(name)).unwrap();
    assert!(noted("replays").len() > 1 && noted("found").is_empty(), "{}", noted("found"));
}

#[test]
fn a_second_task_downloads_nothing_not_even_what_the_first_one_added() {
    let mut sandbox = Sandbox::with_lanes(1);
    let registry = Registry::start(&mut sandbox);
    put(&sandbox.home.join(".npmrc"), &format!("registry={}/npm/\n", Registry::URL));
    let fetch = format!(
        r#"mkdir -p ~/.npm; for it in $(cat requirements.txt); do
        test -f ~/.npm/${{it##*/}} || curl -fsS {}/$it -o ~/.npm/${{it##*/}} || exit; done"#,
        Registry::URL
    );
    let [old, new] = ["npm/files/answer-1.0.0.tgz", "cargo/answer-1.0.0.crate"];
    sandbox.write("requirements.txt", format!("{old}\n"));
    sandbox.git(&["add", "requirements.txt"]);
    sandbox.git(&["commit", "-qm", "Need a package"]);
    sandbox.configure(json!({"setup": [fetch]}));
    let script = format!("echo {new} >> requirements.txt; {fetch}; work; claim");
    sandbox.add_task("a", &[], &script);
    assert_eq!(sandbox.run_tasks(), 0);
    // The new one once for the team, and once for the proof.
    assert_eq!(registry.take_downloads(), [old, new, new].map(|it| format!("/{it}")));
    sandbox.add_task("b", &[], &script);
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(registry.take_downloads(), [] as [String; 0]);
}
