//! `autodev browser`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::browser::{self, BrowserLogin};

use crate::{Context, output};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Open a page in the agents' browser, so that you can log in for them
    Login {
        /// The page to open, such as http://localhost:3000/login
        url: String,
    },
}

pub fn run(context: &Context, Args::Login { url }: Args) -> Result<ExitCode> {
    let window = browser::open(&context.project_as_user()?, BrowserLogin { url })?;
    output::line("Log in, then close the browser.");
    window.wait()?;
    output::line("Participants with `browser: true` now have the logins that you made.");
    Ok(ExitCode::SUCCESS)
}
