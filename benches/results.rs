//! A result for each test costs little time, and the daemon little memory.

use serde_json::json;

use crate::figures::Figures;
use crate::measure::side_by_side;
use crate::support::{Sandbox, finish};
use crate::turns::own_mib;

const CHECK: &str = "pytest -q -p no:cacheprovider";
const JUNIT: &str = r#"{ echo '<testsuite name="shop">'
    seq 100000 | sed 's|.*|<testcase classname="shop.orders.ExportTest" name="test_row_&"/>|'
    echo '</testsuite>'; } > report.xml"#;

pub fn run(figures: &mut Figures) {
    let sandbox = Sandbox::new().unconfined();
    let tests = "import pytest\n@pytest.mark.parametrize('n', range(10000))\ndef test_row(n):\n    assert n >= 0\n";
    sandbox.configure(json!({"checks": [CHECK]})).write("test_rows.py", tests);
    let bare = || {
        let mut shell = sandbox.command("sh");
        shell.args(["-c", CHECK]);
        assert_eq!(finish(shell, b"").code, Some(0));
    };
    let (bare, collected) = side_by_side(5, bare, || drop(sandbox.ok(&["check"])));
    figures.note("pytest, 10,000 tests", bare, "ms");
    figures.note("the same, by `autodev check`", collected, "ms");
    figures.at_most("collecting, ratio", collected / bare, "×", 1.05);
}

pub fn memory(figures: &mut Figures) {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "report.xml\n");
    sandbox.agent("builder", "", "echo Notes > NOTES.md; claim");
    sandbox.agent("auditor", "auditor: true", "await never");
    sandbox.configure(json!({"checks": [JUNIT], "proof": {"reports": ["report.xml"]}}));
    sandbox.ok(&["send", "Work."]);
    sandbox.ok(&["start"]);
    // The daemon ends with the run, so it is measured while the auditor waits.
    sandbox.prompt("auditor", 1);
    figures.at_most("peak memory, 100,000 tests", own_mib(&sandbox, "VmHWM"), "MiB", 100.0);
    assert_eq!(sandbox.json(&["report"])["tests"]["passed"], 100_000);
}
