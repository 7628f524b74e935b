//! `autodev check`.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::check;
use autodev_core::model::CheckResult;
use console::style;

use crate::{Context, output, wording};

pub fn run(context: &Context) -> Result<ExitCode> {
    crate::context::end_checks_on_interrupt();
    let results = check::check(&context.project()?, |command| {
        eprintln!("{}", style(format!("Running {}", wording::inline(command))).for_stderr().dim());
    })?;
    context.show(&results, |results| {
        if results.is_empty() {
            output::line("The project has no checks. Add some with `autodev config set checks '[\"make test\"]'`.");
        }
        for result in results {
            output::line(format_args!("{} {}", wording::mark(result.passed()), wording::inline(&result.headline())));
            if !result.passed() {
                output::line(wording::indented(&result.output));
            }
        }
    });
    Ok(if results.iter().all(CheckResult::passed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
