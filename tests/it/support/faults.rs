//! Making each disk operation of a command fail, or be its last.

use super::{Output, Sandbox, finish};

/// Runs `args` once for each of its disk operations, killed there and then failing there, each
/// time in a sandbox fresh from `prepare`. `check` sees what that left.
pub fn at_every_fault(
    prepare: impl Fn() -> Sandbox,
    args: &[&str],
    check: impl Fn(&Sandbox, &Output),
) {
    for mode in ["kill", "fail"] {
        for n in 1.. {
            let sandbox = prepare();
            let mut command = sandbox.autodev(args);
            command.env("AUTODEV_TEST_FAULT", format!("{mode}:{n}"));
            let output = finish(command, b"");
            eprintln!("{mode}:{n} gave {:?}: {}", output.code, output.stderr);
            assert!(matches!(output.code, Some(0 | 1 | 137)));
            check(&sandbox, &output);
            if output.code != Some(137) && !output.stderr.contains("injected fault") {
                assert!(
                    n > 1 && output.code == Some(0),
                    "no fault was reached, or it fails anyway"
                );
                break;
            }
        }
    }
}
