//! Ordinary builds inside the sandbox, with packages that the test made.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::put;
use crate::support::Sandbox;
use crate::support::cli::on_path;

#[track_caller]
fn passes(sandbox: &Sandbox, check: &str) {
    sandbox.configure(json!({"checks": [check]}));
    sandbox.ok(&["check"]);
}

#[test]
fn npm_installs_into_its_cache_and_tests() {
    let sandbox = Sandbox::new();
    for program in ["node", "npm"] {
        symlink(on_path(program), sandbox.bin.join(program)).unwrap();
    }
    put(&sandbox.home.join(".npmrc"), "offline=true\nupdate-notifier=false\naudit=false\n");
    sandbox.write("answer/package.json", r#"{"name": "answer", "version": "1.0.0"}"#);
    sandbox.write("answer/index.js", "module.exports = 42;");
    sandbox.write("package.json", r#"{"scripts": {"test": "node test.js"}}"#);
    sandbox.write("test.js", "require('assert').equal(require('answer'), 42);");
    passes(&sandbox, "npm pack ./answer && npm install ./answer-1.0.0.tgz && npm test");
    passes(&sandbox, "test -d ~/.npm/_cacache");
}

#[test]
fn pip_installs_into_a_new_virtual_environment_and_tests() {
    let sandbox = Sandbox::new();
    let about = "wheel/answer-1.0.dist-info";
    sandbox.write("wheel/answer.py", "VALUE = 42\n");
    sandbox
        .write(&format!("{about}/METADATA"), "Metadata-Version: 2.1\nName: answer\nVersion: 1.0\n");
    sandbox.write(
        &format!("{about}/WHEEL"),
        "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    );
    sandbox.write(&format!("{about}/RECORD"), "");
    let test = "import answer, unittest\nclass It(unittest.TestCase):\n  def test(self): assert answer.VALUE == 42\n";
    sandbox.write("test_answer.py", test);
    passes(
        &sandbox,
        "(cd wheel && python3 -m zipfile -c ../answer-1.0-py3-none-any.whl *) && python3 -m venv .venv \
         && .venv/bin/pip install --disable-pip-version-check --no-index --find-links . answer \
         && .venv/bin/python -m unittest test_answer",
    );
}

#[test]
fn cargo_fetches_into_its_cache_builds_and_tests() {
    let mut sandbox = Sandbox::new();
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
    let toolchain = Path::new(std::str::from_utf8(&sysroot).unwrap().trim()).join("bin");
    let path = format!("{}:{}", toolchain.display(), sandbox.env["PATH"]);
    sandbox.env.insert("PATH".into(), path);
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n");
    let answer = sandbox.home.join("answer");
    put(&answer.join("Cargo.toml"), &package("answer"));
    put(&answer.join("src/lib.rs"), "pub const VALUE: u8 = 42;");
    for git in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Answer"]] {
        sandbox.git(&[&["-C", answer.to_str().unwrap()], git].concat());
    }
    let needs = format!("[dependencies]\nanswer.git = 'file://{}'\n", answer.display());
    sandbox.write("Cargo.toml", package("asker") + &needs);
    sandbox.write("src/lib.rs", "#[test] fn it() { assert_eq!(answer::VALUE, 42) }");
    sandbox.configure(json!({"sandbox": {"readable": ["~/answer"]}}));
    passes(&sandbox, "cargo test --lib");
    assert!(!sandbox.home.join(".cargo").exists());
}

#[test]
fn git_lfs_works_in_a_task_and_its_objects_are_stored() {
    let sandbox = Sandbox::with_lanes(1);
    sandbox.git(&["lfs", "install", "--skip-repo"]);
    sandbox.write(".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n");
    sandbox.write("old.bin", "old");
    sandbox.git(&["add", ".gitattributes", "old.bin"]);
    sandbox.git(&["commit", "-qm", "Add a large file"]);
    sandbox.configure(json!({"checks": ["touch old.bin && git status && git diff"]}));
    sandbox.add_task(
        "a",
        &[],
        "grep old old.bin && echo new > old.bin && git status && git diff && claim",
    );
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "land", "--all"]);
    assert_eq!(sandbox.read("old.bin"), "new\n");
    sandbox.git(&["lfs", "fsck"]);
}

#[test]
fn a_package_of_a_monorepo_writes_the_roots_cache_in_a_task() {
    let mut sandbox = Sandbox::repository();
    sandbox.write(".gitignore", "node_modules\n");
    sandbox.write("node_modules/tool/index.js", "42");
    sandbox.write("packages/shop/index.js", "42");
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "Add a package"]);
    sandbox.project.push("packages/shop");
    let build =
        "mkdir -p ../../node_modules/.cache/tool && test -f ../../node_modules/tool/index.js";
    sandbox.configure(json!({"checks": [build]})).ok(&["trust", "--yes"]);
    sandbox.agent("builder", "", &format!("{build} && echo 43 > index.js && claim"));
    sandbox.add_task("a", &[], "");
    assert_eq!(sandbox.run_tasks(), 0);
    assert_eq!(sandbox.statuses(), "a completed");
}
