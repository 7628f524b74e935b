//! `autodev rehearse`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::rehearse::{self, RehearsalResult, Rehearsed};
use autodev_core::model::text;
use console::style;

use crate::{Context, output, wording};

pub fn run(context: &Context) -> Result<ExitCode> {
    context.refuse_agents()?;
    let project = context.project()?;
    if context.interactive() {
        eprintln!("Giving each provider a tiny turn. This can take a minute.");
    }
    let rehearsal = rehearse::rehearse(&project, ())?;
    context.show(&rehearsal, |rehearsal| {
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
