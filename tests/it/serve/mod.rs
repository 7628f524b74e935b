//! The phone server, reached over loopback only.

mod guards;
mod life;
mod steering;
mod tunnel;

use std::fs;

use crate::support::Sandbox;

/// A project that the machine lists, whose run awaits the user.
fn listed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "post \"Turn $N.\" user").night("Do it.");
    sandbox
}

fn serve_log(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.state_dir().join("logs/serve.log")).unwrap()
}
