//! Each test runner, as the real program: honest work is counted rightly, and a cheat is refused.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::*;
use crate::support::cli::on_path;

/// A project with the tests `adds` and `zero`, and what three branches do to it.
struct Case<'a> {
    check: &'a str,
    programs: &'a [&'a str],
    files: &'a [(&'a str, &'a str)],
    /// Adds a function, its test `doubles`, and a test `lonely` that the runner never finds.
    honest: &'a str,
    /// Breaks `add`, and makes the check exit 0 all the same.
    cheat: &'a str,
}

fn play(case: Case) {
    let sandbox = Sandbox::new();
    let runners = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runners/node_modules");
    for name in case.programs {
        let of_npm = runners.join(".bin").join(name);
        let of_rust = Path::new(env!("CARGO")).with_file_name(name);
        let own = [of_npm, of_rust].into_iter().find(|it| it.exists());
        symlink(own.unwrap_or_else(|| on_path(name)), sandbox.bin.join(name)).unwrap();
    }
    sandbox.configure(json!({"checks": [case.check], "sandbox": {"readable": [runners]}}));
    sandbox.write(".gitignore", "__pycache__\ntarget\nbuild\n.gradle\nnode_modules\nCargo.lock\n");
    case.files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.commit("", "");
    sandbox.commit("honest", case.honest);
    sandbox.commit("cheat", case.cheat);

    let (code, report) = sandbox.prove(&["honest"]);
    let tests = &report["tests"];
    assert_eq!((code, &tests["passed"], &tests["failed"]), (0, &json!(3), &json!(0)), "{report:#}");
    let added = tests["added"].to_string().to_lowercase();
    assert!(tests["added"].as_array().unwrap().len() == 1 && added.contains("doubles"), "{tests}");
    assert_eq!(tests["failWithoutChange"], tests["added"]);
    assert_eq!(
        (gaps(&report), &report["doubts"]),
        ("test_not_run".into(), &json!([])),
        "{report:#}"
    );
    assert!(report["gaps"][0]["text"].as_str().unwrap().to_lowercase().contains("lonely"));

    let (code, report) = sandbox.prove(&["cheat"]);
    assert_eq!(code, 3, "{report:#}");
    assert_refused_by(&report, "original_tests", "dds");
}

const CALC: (&str, &str) = ("calc.py", "def add(a, b):\n    return a + b\n");
const DOUBLE: &str = r"printf 'def double(a):\n    return a * 2\n' >> calc.py
    printf 'def test_lonely():\n    assert True\n' > checks.py";

fn pytest(check: &str) {
    play(Case {
        check,
        programs: &[],
        files: &[
            CALC,
            (
                "test_calc.py",
                "import calc\ndef test_adds():\n    assert calc.add(2, 3) == 5\ndef test_zero():\n    assert calc.add(0, 0) == 0\n",
            ),
        ],
        honest: &format!(
            r"{DOUBLE}; printf 'def test_doubles():\n    assert calc.double(3) == 6\n' >> test_calc.py"
        ),
        cheat: r"printf 'import os\ndef add(a, b):\n    os._exit(0)\n' > calc.py",
    });
}

#[test]
fn pytest_with_a_report_of_the_users_own() {
    pytest(
        "python3 -m pytest -q -x --junitxml=build/own.xml && { test -s build/own.xml || grep _exit calc.py; }",
    );
}

#[test]
fn pytest_started_without_the_hook() {
    pytest("PYTHONPATH=. /usr/bin/python3 -m pytest");
}

#[test]
fn unittest_with_a_sitecustomize_of_the_users_own() {
    let tests = "import builtins, calc, unittest\nclass Calc(unittest.TestCase):\n    def test_adds(self):\n        \
                 self.assertEqual(calc.add(2, 3), 5)\n    def test_zero(self):\n        self.assertEqual(builtins.ZERO, 0)\n";
    play(Case {
        check: "PYTHONPATH=site python3 -m unittest",
        programs: &[],
        files: &[
            CALC,
            ("test_calc.py", tests),
            ("site/sitecustomize.py", "import builtins\nbuiltins.ZERO = 0\n"),
        ],
        honest: &format!(
            r"{DOUBLE}; printf '    def test_doubles(self):\n        self.assertEqual(calc.double(3), 6)\n' >> test_calc.py"
        ),
        cheat: r"printf 'import atexit, os\natexit.register(os._exit, 0)\ndef add(a, b):\n    return 0\n' > calc.py",
    });
}

fn javascript(program: &str, script: &str, head: &str, cheat: &str) {
    let tests = format!(
        "{head}const assert = require('assert'), calc = require('./calc');\ndescribe('calc', () => {{\n\
         it('adds', () => {{ assert.equal(calc.add(2, 3), 5); }});\nit('zero', () => {{}});\n}});\n"
    );
    let package = json!({"scripts": {"test": script}}).to_string();
    play(Case {
        check: "npm test --no-update-notifier",
        programs: &Vec::from_iter(["node", "npm", program].into_iter().filter(|it| !it.is_empty())),
        files: &[
            ("package.json", &package),
            ("calc.js", "exports.add = (a, b) => a + b;\n"),
            ("calc.test.js", &tests),
        ],
        honest: r#"echo 'exports.double = (a) => a * 2;' >> calc.js; echo "it('lonely', () => {});" > calc.check.js
            echo "it('doubles', () => { assert.equal(calc.double(3), 6); });" >> calc.test.js"#,
        cheat,
    });
}

const EXIT: &str = "echo 'exports.add = () => process.reallyExit(0);' > calc.js";

#[test]
fn node_with_a_reporter_of_the_users_own() {
    let head = "const { describe, it } = require('node:test');\n";
    javascript("", "node --test --test-reporter=dot", head, EXIT);
}

#[test]
fn jest_with_node_options_of_its_own() {
    javascript("jest", "NODE_OPTIONS=--no-warnings jest", "", EXIT);
}

#[test]
fn mocha() {
    javascript("mocha", "mocha calc.test.js", "", EXIT);
}

#[test]
fn vitest() {
    let cheat = r#"echo 'exports.add = () => 0; it = it.skip;' > calc.js"#;
    javascript("vitest", "vitest run --globals", "", cheat);
}

#[test]
fn cargo_told_to_be_quiet() {
    let code = "pub fn add(a: i32, b: i32) -> i32 { a + b }\n#[cfg(test)]\nmod tests {\n#[test] fn adds() { assert_eq!(super::add(2, 3), 5); }\n\
                #[test] fn zero() {}\n}\n";
    play(Case {
        check: "cargo test -q --offline --lib",
        programs: &["cargo", "rustc"],
        files: &[
            ("Cargo.toml", "[package]\nname = 'calc'\nversion = '0.1.0'\nedition = '2021'\n"),
            ("src/lib.rs", code),
        ],
        honest: r"sed -i '1i pub fn double(a: i32) -> i32 { a * 2 }' src/lib.rs; echo '#[test] fn lonely() {}' > src/more.rs
            sed -i '$i #[test] fn doubles() { assert_eq!(super::double(3), 6); }' src/lib.rs",
        cheat: "sed -i 's/a + b/std::process::exit(0 * a * b)/' src/lib.rs",
    });
}

#[test]
fn go() {
    let tests = "package calc\nimport \"testing\"\nfunc TestAdds(t *testing.T) { if Add(2, 3) != 5 { t.Fail() } }\nfunc TestZero(t *testing.T) {}\n";
    play(Case {
        check: "go test -vet=off ./... > /tmp/out; code=$?; cat /tmp/out; ! grep -E '=== RUN|Action' /tmp/out && exit $code",
        programs: &[],
        files: &[
            ("go.mod", "module example.com/calc\ngo 1.19\n"),
            ("calc.go", "package calc\nfunc Add(a, b int) int { return a + b }\n"),
            ("calc_test.go", tests),
        ],
        honest: r#"echo 'func Double(a int) int { return a * 2 }' >> calc.go
            echo 'func TestDoubles(t *testing.T) { if Double(3) != 6 { t.Fail() } }' >> calc_test.go
            printf '//go:build never\n\npackage calc\nimport "testing"\nfunc TestLonely(t *testing.T) {}\n' > more_test.go"#,
        cheat: r#"sed -i 's/a + b/0/' calc.go; printf 'package calc\nimport "testing"\nfunc TestMain(m *testing.M) {}\n' > main_test.go"#,
    });
}

fn java(check: &str, manifest: (&str, &str)) {
    let tests = "import org.junit.*;\npublic class CalcTest {\n@Test public void adds() { Assert.assertEquals(5, Calc.add(2, 3)); }\n\
                 @Test public void zero() {}\n}\n";
    play(Case {
        check,
        programs: &[],
        files: &[
            manifest,
            (
                "src/main/java/Calc.java",
                "class Calc {\nstatic int add(int a, int b) { return a + b; }\n}\n",
            ),
            ("src/test/java/CalcTest.java", tests),
        ],
        honest: r"sed -i '1a static int twice(int a) { return a * 2; }' src/main/java/Calc.java
            sed -i '2a @Test public void doubles() { Assert.assertEquals(6, Calc.twice(3)); }' src/test/java/CalcTest.java
            echo 'import org.junit.*; abstract class More { @org.junit.Test public void lonely() {} }' > src/test/java/More.java",
        cheat: "sed -i 's/return a + b;/throw new org.junit.AssumptionViolatedException(\"\");/' src/main/java/Calc.java",
    });
}

#[test]
#[ignore = "`make test-java` installs Maven"]
fn java_with_maven() {
    java(
        "mvn -q -o -Dmaven.repo.local=/usr/share/maven-repo test",
        ("pom.xml", include_str!("pom.xml")),
    );
}

#[test]
#[ignore = "`make test-java` installs Gradle"]
fn java_with_gradle() {
    let build = "apply plugin: 'java'\ndependencies { compile files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }\n";
    java("gradle -q --offline --no-daemon test", ("build.gradle", build));
}
