//! Making each disk operation of a command fail or be its last, and making files unreadable.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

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

/// Files that a sandbox with `obeys_modes` cannot read until this is dropped.
pub struct Unreadable(Vec<(PathBuf, Permissions)>);

impl Unreadable {
    /// A path at which there is nothing is passed over.
    pub fn make(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let close = |path: PathBuf| {
            let before = path.metadata().ok()?.permissions();
            fs::set_permissions(&path, Permissions::from_mode(0o0)).ok()?;
            Some((path, before))
        };
        Self(paths.into_iter().filter_map(close).collect())
    }
}

impl Drop for Unreadable {
    fn drop(&mut self) {
        for (path, before) in self.0.drain(..).rev() {
            let _ = fs::set_permissions(path, before);
        }
    }
}
