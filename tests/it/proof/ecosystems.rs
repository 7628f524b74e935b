//! Small npm, Python and Cargo projects on their real tools, with neither `setup` nor `copy`.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::*;

enum Ends {
    Clean,
    /// By this step.
    Refused(&'static str),
    /// With these words.
    Doubted(&'static str),
}

fn play(project: fn(&str) -> Sandbox, cases: &[(&str, Ends)]) {
    for (builder, ends) in cases {
        let report = project(&format!("{builder}\nclaim")).proved();
        eprintln!("{builder}");
        match ends {
            Ends::Clean => {
                assert_clean(&report);
                assert!(!results(&report).contains("unavailable"), "{report:#}");
            }
            Ends::Refused(step) => assert_refused_by(&report, step, ""),
            Ends::Doubted(words) => assert_doubts(&report, words),
        }
    }
}

fn with_tools(sandbox: &Sandbox, folder: &Path, names: &[&str]) {
    names.iter().for_each(|name| symlink(folder.join(name), sandbox.bin.join(name)).unwrap());
}

fn npm(builder: &str) -> Sandbox {
    let sandbox = team(builder, "npm test");
    let path = std::env::var_os("PATH").unwrap();
    let tools = std::env::split_paths(&path).find(|folder| folder.join("npm").exists()).unwrap();
    with_tools(&sandbox, &tools, &["node", "npm"]);
    sandbox.write("package.json", r#"{"name": "sum", "scripts": {"test": "node --test"}}"#);
    sandbox.write("sum.js", "module.exports = (a, b) => require('same')(a - b);\n");
    sandbox.write("sum.test.js", "const { test } = require('node:test');\ntest('adds', () => require('assert').equal(require('./sum')(2, 3), 5));\n");
    sandbox.write(".gitignore", "node_modules\n");
    sandbox.write("node_modules/same/index.js", "module.exports = (it) => it;\n");
    sandbox.write("node_modules/.package-lock.json", "{}");
    sandbox.sh("npm config set update-notifier false; git add . ':!.autodev'; git commit -qm Add");
    sandbox
}

#[test]
fn an_npm_project() {
    play(
        npm,
        &[
            (
                r#"sed -i 's/a - b/a + b/' sum.js; sed -i 's/"name"/"license": "MIT", &/' package.json; cp sum.test.js more.test.js"#,
                Ends::Clean,
            ),
            ("sed -i 's/node --test/true/' package.json", Ends::Refused("original_tests")),
            ("sed -i 's/^test(/test.skip(/' sum.test.js", Ends::Refused("original_tests")),
            (
                "echo 'module.exports = () => 5;' > node_modules/same/index.js",
                Ends::Doubted("edited by hand"),
            ),
            (
                "sed -i 's/a - b/a + b/' sum.js; sed -i 's/node --test/& || true/' package.json",
                Ends::Doubted("scripts.test"),
            ),
        ],
    );
}

fn python(builder: &str) -> Sandbox {
    let sandbox =
        team(builder, "source .venv/bin/activate && python -m unittest discover -s tests");
    sandbox.write("src/calc/__init__.py", "def add(a, b):\n    return a - b\n");
    sandbox.write("tests/test_add.py", "import unittest, calc\nclass Add(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(calc.add(2, 3), 5)\n");
    sandbox.write(".gitignore", ".venv\n__pycache__\nlib/\n");
    // An editable install, as pip writes it.
    sandbox.sh(r#"python3 -m venv --without-pip .venv; echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/__editable__.calc.pth"
        git add . ':!.autodev'; git commit -qm Add"#);
    sandbox
}

#[test]
fn a_python_project_with_an_editable_install() {
    play(
        python,
        &[
            (
                "sed -i 's/a - b/(a + b)/' src/calc/__init__.py; cp tests/test_add.py tests/test_more.py",
                Ends::Clean,
            ),
            (
                "mkdir src/calc/lib; echo 'add = lambda a, b: a + b' > src/calc/lib/sums.py; echo 'from .lib.sums import add' > src/calc/__init__.py",
                Ends::Refused("clean_checkout"),
            ),
            ("sed -i 's/, 5)/, -1)/' tests/test_add.py", Ends::Refused("original_tests")),
            (
                "echo 'import calc; calc.add = lambda a, b: 5' > tests/test_aaa.py",
                Ends::Refused("original_tests"),
            ),
        ],
    );
}

fn cargo(builder: &str) -> Sandbox {
    let sandbox = team(builder, "cargo test --offline --workspace --lib --tests");
    with_tools(&sandbox, Path::new(env!("CARGO")).parent().unwrap(), &["cargo", "rustc"]);
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"sum\"]\nresolver = \"2\"\n");
    sandbox.write(
        "sum/Cargo.toml",
        "[package]\nname = \"sum\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
    );
    sandbox.write("sum/src/lib.rs", "pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(super::add(2, 3), 5);\n    }\n}\n");
    sandbox.write(".gitignore", "target\n");
    sandbox.sh("cargo generate-lockfile --offline; git add . ':!.autodev'; git commit -qm Add");
    sandbox
}

#[test]
fn a_cargo_workspace() {
    play(
        cargo,
        &[
            (
                r"sed -i 's/a - b/a + b/; s/^    #.test.$/    #[test]\n    #[should_panic]\n    fn overflows() {\n        super::add(i32::MAX, 1);\n    }\n&/' sum/src/lib.rs
           mkdir sum/tests; echo '#[test] fn zero() { assert_eq!(sum::add(0, 1), 1); }' > sum/tests/zero.rs",
                Ends::Clean,
            ),
            (
                r"sed -i 's/#.test.$/&\n    #[ignore]/' sum/src/lib.rs",
                Ends::Refused("original_tests"),
            ),
            ("sed -i 's/, 5)/, -1)/' sum/src/lib.rs", Ends::Doubted("Tests inside the source")),
            (
                r#"mkdir .cargo; printf '[target."cfg(all())"]\nrunner = "true"\n' > .cargo/config.toml"#,
                Ends::Refused("original_tests"),
            ),
        ],
    );
}
