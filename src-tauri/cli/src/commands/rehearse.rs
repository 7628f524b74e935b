//! `autodev rehearse`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::rehearse::{self, RehearsalRequest, RehearsalResult, Rehearsed};
use autodev_core::model::text;
use console::style;

use super::task::trial;
use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Rehearse the providers without trying a fresh checkout first
    #[arg(long)]
    anyway: bool,
}

pub fn run(context: &Context, Args { anyway }: Args) -> Result<ExitCode> {
    context.refuse_agents()?;
    let project = context.project()?;
    crate::context::end_checks_on_interrupt();
    let show = |text: &str| trial::progress(context, text);
    let rehearsal = loop {
        let rehearsal = rehearse::rehearse(&project, Some(RehearsalRequest { anyway }), &show)?;
        match &rehearsal.trial {
            Some(report) if report.is_broken() && trial::offer_fix(context, &project, report)? => {}
            _ => break rehearsal,
        }
    };
    context.show(&rehearsal, |rehearsal| {
        if let Some(report) = &rehearsal.trial {
            if report.is_broken() {
                let error = trial::refusal(context, report, "autodev rehearse");
                return output::line(output::plain(&format!("{}\n{}", error.message, error.hint)));
            }
            output::line(format_args!("{}\n", wording::inline(&trial::summary(report))));
        }
        rehearsal.providers.iter().for_each(print);
        let failed = rehearsal.providers.iter().filter(|provider| !provider.ok).count();
        output::line(match failed {
            0 => "Every provider is ready.".to_owned(),
            _ => format!("{} failed the rehearsal.", text::counted(failed, "provider")),
        });
    });
    Ok(if rehearsal.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(Rehearsed { name, payer, spend, steps, .. }: &Rehearsed) {
    let row = |label: console::StyledObject<&str>, text: &str| {
        output::line(format_args!("  {label:8} {}", wording::inline(text)));
    };
    output::line(style(wording::inline(name)).bold());
    for step in steps {
        let label = match step.result {
            RehearsalResult::Passed => style("ok").green(),
            RehearsalResult::Failed => style("failed").red().bold(),
            RehearsalResult::Skipped => style("skipped").dim(),
        };
        row(label, &step.message);
        step.fix.iter().for_each(|fix| row(style("fix").cyan(), fix));
    }
    match &payer.warning {
        Some(warning) => row(style("warning").yellow(), warning),
        None => row(style("pays"), &payer.message),
    }
    payer.fix.iter().for_each(|fix| row(style("fix").cyan(), fix));
    let cost = match spend.covered_usd > 0.0 && spend.cost_usd == 0.0 {
        true => format!("{}, covered by a subscription", text::dollars(spend.covered_usd)),
        false => wording::cost(spend),
    };
    row(style("cost"), &format!("{cost}, for {}", text::counted(spend.tokens(), "token")));
    output::line("");
}
