//! Which changed lines nothing holds, and the changes that no test speaks for.

use std::os::unix::fs::symlink;

use super::*;
use crate::support::cli::on_path;
use crate::support::until;

const SHIPPING: &str = r"printf 'def shipping(total):\n    if total >= 50:\n        return 0\n    return 5\n' >> shop.py";

fn test(asserts: &str) -> String {
    format!(r"printf 'import shop\ndef test_shipping():\n    {asserts}\n' > test_shipping.py")
}

fn shop(builder: &str) -> Sandbox {
    let sandbox = team(builder, "pytest -q -p no:cacheprovider");
    sandbox.configure(json!({"proof": {"mutationMinutes": 10}}));
    sandbox.write("shop.py", "def total(prices):\n    return sum(prices)\n");
    sandbox.write(
        "test_shop.py",
        "import shop\ndef test_total():\n    assert shop.total([1, 2]) == 3\n",
    );
    sandbox.write(".gitignore", "__pycache__\n");
    sandbox.commit("", "");
    sandbox
}

fn texts(report: &Value) -> Vec<&str> {
    report["gaps"].as_array().unwrap().iter().map(|gap| gap["text"].as_str().unwrap()).collect()
}

#[test]
fn a_survivor_goes_back_once_at_no_round_and_a_strong_test_leaves_no_line_to_read() {
    let (weak, strong) = (
        test("assert (shop.shipping(10), shop.shipping(90)) == (5, 0)"),
        test("assert (shop.shipping(49), shop.shipping(50)) == (5, 0)"),
    );
    let sandbox =
        shop(&format!("if [ $N = 1 ]; then {SHIPPING}; {weak}; else {strong}; fi; claim"));
    sandbox.agent(
        "auditor",
        "auditor: true",
        &verdict(
            json!([{"text": "Orders of 50 ship free", "met": true, "tests": ["test_shipping"]}]),
        ),
    );
    let report = sandbox.proved();
    assert!(
        sandbox.prompt("builder", 2).contains("shop.py:4: `>=` can become `>` and no test fails.")
    );
    assert_eq!(
        (&report["badge"]["level"], &report["toRead"]),
        (&json!("proved"), &json!({"lines": 0, "of": 7})),
        "{report:#}"
    );
    assert_eq!((sandbox.turns_of("builder"), sandbox.turns_of("auditor")), (2, 1));
}

#[test]
fn what_the_team_leaves_unheld_goes_to_the_auditor_and_the_report() {
    let sandbox = shop(&format!("[ $N = 2 ] || {SHIPPING}; claim"));
    let report = sandbox.proved();
    let gap = "shop.py:3: The function `shipping` can throw and no test fails.";
    assert_eq!((&report["verified"], &report["badge"]["level"]), (&json!(true), &json!("partial")));
    assert!(
        texts(&report).contains(&gap) && sandbox.prompt("auditor", 1).contains(gap),
        "{report:#}"
    );
    assert!(sandbox.ok(&["report"]).contains("Read these 4 lines of 4"));
    assert_eq!(sandbox.turns_of("builder"), 2);
}

#[test]
fn empty_work_a_stub_and_a_branch_that_no_test_takes_each_leave_their_gap() {
    let sandbox = shop("");
    let strong = test("assert (shop.shipping(49), shop.shipping(50)) == (5, 0)");
    let cases = [
        ("echo '# Soon.' >> shop.py".to_owned(), "no_change", "only comments"),
        (format!(r"printf 'def shipping(total):\n    pass\n' >> shop.py; {}", test("shop.shipping(1)")), "untested", "can return anything"),
        (format!("{SHIPPING}; sed -i 's/>= 50/== 90/' shop.py; {}", test("assert shop.shipping(1) == 5")), "untested untested", "shop.py:5: This branch can throw"),
        (format!("{SHIPPING}; sed -i 's/>= 50/== 90/' shop.py; {}", test("assert (shop.shipping(1), shop.shipping(90)) == (5, 0)")), "untested", "shop.py:3: The answers of `shipping` are hard-coded"),
        (r"mkdir -p build/out; echo 'FEE = 5' > build/out/fees.py".into(), "untested", "build/out/fees.py:1"),
        (r"printf 'A = 1\nB = 2\ndef f():\n    return 3\n' > fees.py".into(), "untested", "fees.py:1: This whole file can throw"),
        (format!(r"printf 'def pick(a, b):\n    return a if a else b\n' >> shop.py; {}", test("assert shop.pick(1, 2) == 1")), "untested", "The branch `b` can throw"),
        (format!("{SHIPPING}; {strong}; mkdir examples docs; echo 'print(1 + 2)' | tee examples/sum.py docs/conf.py CONTRIBUTORS"), "", ""),
        ("mkdir examples; echo 'print(1 + 2)' > examples/sum.py".into(), "untested", "examples/sum.py:1"),
        ("mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml; echo 'left-pad>=1' > requirements.txt".into(), "automation dependency", "ci.yml"),
    ];
    for (n, (script, kinds, words)) in cases.iter().enumerate() {
        sandbox.commit(&format!("b{n}"), script);
        let (code, report) = sandbox.prove(&[&format!("b{n}")]);
        assert!(
            code == 0 && gaps(&report) == *kinds && texts(&report).concat().contains(words),
            "{script}\n{report:#}"
        );
    }
}

#[test]
fn a_line_that_is_only_indented_into_another_block_is_tried() {
    let sandbox = shop("");
    sandbox
        .write("sums.py", "def add(all, n):\n    for it in all:\n        n += it\n    return n\n");
    sandbox.write("ports.yml", "web:\n  port: 80\ndebug: true\n");
    sandbox.commit("", "");
    sandbox.commit(
        "work",
        "sed -i 's/return/    return/' sums.py; sed -i 's/debug/  debug/' ports.yml",
    );
    let report = sandbox.prove(&["work"]).1;
    let places = texts(&report).into_iter().filter_map(|text| text.split(": ").next());
    assert_eq!(Vec::from_iter(places), ["ports.yml:3", "sums.py:4"], "{report:#}");
}

#[test]
fn a_mutant_that_hangs_is_caught_and_one_that_was_not_tried_is_not_held() {
    let sandbox = shop("");
    let counts = r"printf 'def steps(n):\n    while n:\n        n -= 1\n    return n\n' >> shop.py";
    sandbox.commit("loop", &format!("{counts}; {}", test("assert shop.steps(3) == 0")));
    assert_eq!(gaps(&sandbox.prove(&["loop"]).1), "");
    sandbox.configure(json!({"proof": {"mutationMinutes": 0.0001}}));
    let report = sandbox.prove(&["loop"]).1;
    assert_eq!((gaps(&report), &report["toRead"]["lines"]), ("untried".into(), &json!(4)));
}

#[test]
fn code_that_setup_builds_is_built_again_and_other_languages_are_undone_by_the_hunk() {
    let sandbox = team("", "node test.js && sh test.sh");
    symlink(on_path("node"), sandbox.bin.join("node")).unwrap();
    sandbox.configure(json!({"proof": {"mutationMinutes": 10}, "setup": ["cp fee.js built.js"]}));
    sandbox.write("fee.js", "module.exports = () => 5;\n");
    sandbox.write("test.js", "require('assert').ok(require('./built')() <= 7);\n");
    sandbox.write("say.sh", "echo one\ntrue\necho two\n");
    sandbox.write("test.sh", "sh say.sh\n");
    sandbox.commit("", "");
    sandbox.commit("work", "sed -i s/5/7/ fee.js; sed -i 's/one/1/; s/two/2/' say.sh; echo 'sh say.sh | grep 1' >> test.sh");
    assert_eq!(
        texts(&sandbox.prove(&["work"]).1),
        ["say.sh:3: This change can be undone and no test fails."]
    );
}

#[test]
fn a_kill_among_the_mutants_loses_neither_their_results_nor_the_claim() {
    let strong = test("assert (shop.shipping(49), shop.shipping(50)) == (5, 0)");
    let sandbox = shop(&format!("{SHIPPING}; {strong}; claim"));
    let wait = "grep -q 'total > 50' shop.py && echo >> $SCRATCH/boundary; \
                if grep -q 'return 6' shop.py; then touch $SCRATCH/in; until [ -e $SCRATCH/go ]; do sleep 0.02; done; fi";
    sandbox.configure(json!({"checks": [format!("{wait}; pytest -q")]}));
    sandbox.ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    until("the last mutant", || sandbox.scratch.join("in").exists());
    sandbox.signal(
        "KILL",
        &[sandbox.pids("internal supervise"), sandbox.pids("internal daemon")].concat(),
    );
    until("its processes to end", || sandbox.processes().is_empty());
    sandbox.release("go");
    sandbox.ok(&["run"]);
    assert_eq!(gaps(&sandbox.json(&["report"])), "criterion");
    assert_eq!(std::fs::read_to_string(sandbox.scratch.join("boundary")).unwrap(), "\n");
    assert!(sandbox.read("shop.py").ends_with("return 5\n"));
}

fn token() -> String {
    let mut random = fastrand::Rng::with_seed(7);
    format!("ghp_{}", String::from_iter((0..36).map(|_| random.alphanumeric())))
}

#[test]
fn a_secret_refuses_the_claim_is_never_repeated_and_leaves_the_history_when_it_is_removed() {
    let token = token();
    let sandbox = project(&format!(
        "{FIX}; [ $N = 1 ] && {{ echo KEY={token} > key.cfg; post 'I used {token}'; }} || rm key.cfg; claim"
    ));
    let report = sandbox.proved();
    assert_eq!(report["verified"], false);
    assert!(sandbox.fails(&["land", "--anyway"]).contains("`key.cfg:1`"));

    sandbox.ok(&["run"]);
    assert_clean(&sandbox.json(&["report"]));
    sandbox.ok(&["land"]);
    let prompts = [sandbox.prompt("builder", 2), sandbox.prompt("auditor", 1)];
    assert!(prompts[0].contains("github-pat at `key.cfg:1`"));
    let shown = [
        report.to_string(),
        sandbox.ok(&["thread"]),
        sandbox.ok(&["logs"]),
        sandbox.git(&["log", "-p", "main"]),
    ];
    assert!(shown.iter().chain(&prompts).all(|text| !text.contains(&token[8..])), "{shown:#?}");
}

#[test]
fn prove_reads_every_commit_for_secrets_and_the_user_can_allow_one() {
    let sandbox = project("");
    sandbox.commit("", &format!("{FIX}; echo {} > old.cfg", token()));
    sandbox.commit("moved", "git mv old.cfg new.cfg");
    assert_eq!(sandbox.prove(&["moved"]).0, 0);
    sandbox.commit(
        "leak",
        &format!("echo {}x > a.cfg; git add a.cfg; git commit -qm Add; rm a.cfg", &token()[..39]),
    );
    let (code, report) = sandbox.prove(&["leak"]);
    let finding = &report["refusal"].as_str().unwrap().split("finding ").nth(1).unwrap()[..8];
    assert_eq!(code, 3);
    for allowed in [finding, "*.cfg"] {
        sandbox.configure(json!({"proof": {"allowSecrets": [allowed]}}));
        assert_eq!(sandbox.prove(&["leak"]).0, 0);
    }
}
