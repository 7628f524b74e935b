//! `autodev prove`.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::prove::{self, ProveRequest};
use autodev_core::api::trust;
use console::style;

use crate::{Context, wording};

const REFUSED: u8 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The branch or commit to prove; HEAD unless given
    #[arg(value_name = "REF")]
    revision: Option<String>,
    /// What it would be merged into; the main branch unless given
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Why the change rightly alters what existing tests expect
    #[arg(long, value_name = "REASON")]
    test_changes: Option<String>,
    /// Print Markdown, for a pull request
    #[arg(long)]
    markdown: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    let Args { revision, base, test_changes, markdown } = args;
    let project = context.project_as_user()?;
    if context.interactive() && trust::preview(&project, ())?.trusted_by.is_none() {
        super::trust::ask(context, &project)?;
    }
    crate::context::end_checks_on_interrupt();
    let show = |text: &str| eprintln!("{}", style(wording::inline(text)).for_stderr().dim());
    let proved = prove::prove(&project, ProveRequest { revision, base, test_changes }, &show)?;
    context.show(&proved, |proved| super::report::print(&proved.report, markdown));
    Ok(if proved.refusal.is_some() { REFUSED.into() } else { ExitCode::SUCCESS })
}
