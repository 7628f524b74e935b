//! `autodev doctor`

use std::process::ExitCode;

use autodev_core::api::doctor::{self, Finding, Health};
use autodev_core::model::text;
use autodev_core::{ErrorKind, Result};
use console::style;

use crate::{Context, output, wording};

pub fn run(context: &Context) -> Result<ExitCode> {
    let findings = match context.project() {
        Ok(project) => doctor::examine(&project, ())?,
        // The home folder is no project, and is where people try a new install.
        Err(error) if error.kind == ErrorKind::Refused => doctor::examine_machine(())?,
        Err(error) => return Err(error),
    };
    let count = |health| findings.iter().filter(|finding| finding.health == health).count();
    let (faults, warnings) = (count(Health::Fault), count(Health::Warning));
    context.show(&findings, |findings| {
        findings.iter().for_each(print);
        let (faults, warnings) =
            (text::counted(faults, "fault"), text::counted(warnings, "warning"));
        output::line(format_args!("\n{faults}, {warnings}."));
    });
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(Finding { subject, health, message, mend, .. }: &Finding) {
    let health = match health {
        Health::Ok => style("ok").green(),
        Health::Warning => style("warning").yellow(),
        Health::Fault => style("fault").red().bold(),
    };
    output::line(format_args!("{health:8} {subject:10} {}", wording::inline(message)));
    if let Some(mend) = mend {
        output::line(format_args!("{:19} {}", "", style(wording::inline(mend)).cyan()));
    }
}
