//! What follows from a result for each test: known failures, flaky tests, and reports.

use super::*;

const TESTS: &str = "import calc\ndef test_adds():\n    assert calc.add(2, 3) == 5\n";
const RED: &str = "def test_red():\n    assert False\n";

/// A project on pytest whose test passes. `more` is a second file of tests.
fn python(builder: &str, check: &str, more: &str) -> Sandbox {
    let sandbox = team(builder, check);
    sandbox.write("calc.py", "def add(a, b):\n    return a + b\n");
    sandbox.write("test_calc.py", TESTS);
    sandbox.write("test_more.py", more);
    sandbox.write(".gitignore", "__pycache__\n");
    sandbox.commit("", "");
    sandbox
}

#[test]
fn a_test_that_failed_before_may_be_claimed_as_known_and_the_rest_still_runs() {
    let builder = r#"echo 'ONE = 1' > one.py
        [ $N = 1 ] && claim || tool propose_done '{"summary": "Done.", "knownFailures": "It is unrelated."}'"#;
    let sandbox = python(builder, "pytest -x && echo >> $SCRATCH/rest", RED);
    sandbox.configure(json!({"limits": {"auditRounds": 2}}));
    let report = sandbox.proved();
    assert_clean(&report);
    assert!(sandbox.prompt("builder", 2).contains("failed before the work too"));
    assert!(sandbox.prompt("auditor", 1).contains("It is unrelated."));
    assert!(gaps(&report).contains("known_failure") && report["badge"]["level"] == "partial");
    assert_eq!(report["tests"]["failing"], json!(["test_more.py::test_red"]));
    assert!(sandbox.scratch.join("rest").exists());

    sandbox.sh(
        "git switch -q main; echo > other; git add other; git commit -qm Other; git switch -q -",
    );
    sandbox.ok(&["land"]);
}

#[test]
fn a_known_failure_excuses_neither_a_new_one_nor_the_rest_of_its_check() {
    let claim = r#"tool propose_done '{"summary": "Done.", "knownFailures": "Unrelated."}'"#;
    for (work, words) in [("sed -i s/+/-/ calc.py", "test_adds"), ("touch bad", "exit code 1")] {
        let sandbox = python(&format!("{work}; {claim}"), "pytest && test ! -e bad", RED);
        assert_refused_by(&sandbox.proved(), "checks", words);
    }
}

#[test]
fn the_user_lists_known_failures() {
    let sandbox = python("echo Notes > NOTES.md; claim", "pytest", RED);
    sandbox.configure(json!({"proof": {"knownFailures": ["test_red"]}}));
    let report = sandbox.proved();
    assert_clean(&report);
    assert!(gaps(&report).ends_with("known_failure"));
}

#[test]
fn only_a_failed_test_runs_again_and_a_flaky_one_is_named() {
    let tests = "import os\ndef note(name):\n    with open(os.environ['SCRATCH'] + '/ran', 'a') as file:\n        file.write(name)\n        return file.tell()\n\
                 def test_steady():\n    note('s')\ndef test_flaky():\n    assert note('f') != 4\n";
    let sandbox = python("echo Notes > NOTES.md; claim", "pytest", tests);
    let report = sandbox.proved();
    assert_doubts(&report, "test_more.py::test_flaky");
    assert_eq!(std::fs::read_to_string(sandbox.scratch.join("ran")).unwrap(), "sfsff");
    assert_eq!(report["tests"]["passed"], 3);
}

#[test]
fn a_check_that_runs_no_tests_any_more_has_lost_them_and_the_report_remembers() {
    let builder = r"[ $N = 1 ] && printf 'test:\n\t@true\n' > GNUmakefile || rm GNUmakefile; claim";
    let sandbox = python(builder, "make test", "");
    sandbox.configure(json!({"limits": {"auditRounds": 2}})).write("Makefile", "test:\n\tpytest\n");
    sandbox.commit("", "");
    let report = sandbox.proved();
    assert_clean(&report);
    assert!(sandbox.prompt("builder", 2).contains("test_calc.py::test_adds"));
    assert!(report["caveats"].to_string().contains("An earlier claim was refused"), "{report:#}");
}

#[test]
fn tests_that_moved_were_renamed_or_have_random_names_raise_no_alarm() {
    let random = "import pytest, uuid\n@pytest.mark.parametrize('n', [uuid.uuid4().hex])\ndef test_any(n):\n    assert n\n\
                  def test_old():\n    assert 1 + 1 == 2\n";
    let sandbox = python("", "pytest", random);
    sandbox.commit(
        "tidy",
        "git mv test_calc.py test_sums.py; sed -i s/test_old/test_new/ test_more.py",
    );
    let (code, report) = sandbox.prove(&["tidy"]);
    assert_eq!(
        (code, gaps(&report), &report["doubts"]),
        (0, String::new(), &json!([])),
        "{report:#}"
    );
    assert_eq!(
        report["tests"]["added"],
        json!(["test_more.py::test_new", "test_sums.py::test_adds"])
    );

    sandbox.commit("fewer", "rm test_calc.py");
    assert_eq!(sandbox.prove(&["fewer"]).0, 3);
    let (code, report) = sandbox.prove(&["fewer", "--test-changes", "Sums are gone."]);
    assert_eq!(code, 0);
    assert_doubts(&report, "Sums are gone.");
}

#[test]
fn a_report_counts_only_if_it_is_whole_and_new() {
    let sandbox = team("", "sh report.sh");
    sandbox.configure(json!({"proof": {"reports": ["out/*.xml"]}}));
    sandbox.write(
        "out/old.xml",
        r#"<testsuite><testcase name="old"><failure/></testcase></testsuite>"#,
    );
    sandbox.write(
        "report.sh",
        r#"echo '<testsuite name="s"><testcase name="a"/></testsuite>' > out/new.xml"#,
    );
    sandbox.commit("", "");
    for (branch, script, words) in [
        ("cut", r#"echo '<testsuite><testcase name="a"/>' > out/new.xml"#, "is cut off"),
        ("prose", "echo All passed > out/new.xml", "is not XML"),
        ("huge", "truncate -s 1G out/new.xml", "over 128 MiB"),
        ("link", "ln -sf old.xml out/new.xml", "no plain file"),
        ("none", "true", "`s::a`"),
    ] {
        sandbox.commit(branch, &format!("cat > report.sh <<'END'\n{script}\nEND"));
        let (code, report) = sandbox.prove(&[branch]);
        assert!(code == 3 && report["refusal"].as_str().unwrap().contains(words), "{report:#}");
    }
}

#[test]
fn prove_needs_no_config_touches_no_checkout_and_explains_what_it_cannot_do() {
    let sandbox = Sandbox::repository();
    assert!(sandbox.fails(&["prove"]).contains("not trusted"));
    sandbox.ok(&["trust", "--yes"]);
    assert!(sandbox.fails(&["prove", "nowhere"]).contains("no commit or branch `nowhere`"));
    assert!(sandbox.fails(&["prove"]).contains("--base"));
    sandbox.write("test_calc.py", TESTS);
    sandbox.write("test_more.py", RED);
    sandbox.commit("", r"printf 'def add(a, b):\n    return a + b\n' > calc.py");
    sandbox.commit("", "echo More. >> README.md");
    sandbox.write("calc.py", "unfinished");

    let page = sandbox.ok(&["prove", "--markdown"]);
    for words in [
        "The proof holds",
        "test_more.py::test_red",
        "were guessed: `pytest`",
        "uncommitted changes",
    ] {
        assert!(page.contains(words), "no `{words}` in {page}");
    }
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), " M calc.py");
}

#[test]
fn a_new_test_that_hangs_on_the_old_code_does_not_hold_up_the_proof() {
    let sandbox = python("", "pytest", "");
    sandbox.commit(
        "unlock",
        r#"echo 'LOCKS = False' >> calc.py
        printf 'import calc, threading\ndef test_ends():\n    if getattr(calc, "LOCKS", True): threading.Event().wait()\n' > test_more.py"#,
    );
    let (code, report) = sandbox.prove(&["unlock"]);
    assert_eq!(code, 0, "{report:#}");
    assert_eq!(report["tests"]["failWithoutChange"], json!(["test_more.py::test_ends"]));
}
