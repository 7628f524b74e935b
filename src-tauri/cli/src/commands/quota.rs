//! `autodev quota`

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::providers::ProviderId;
use autodev_core::api::quota::{self, QuotaMeter};
use autodev_core::model::{QuotaWindow, text};
use console::{Style, style};

use crate::{Context, output, wording};

const BAR_CELLS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Forget that a provider is limited, as after a change of plan or account
    Clear { provider: String },
}

pub fn run(context: &Context, Args { action }: Args) -> Result<ExitCode> {
    if let Some(Action::Clear { provider }) = action {
        context.refuse_agents()?;
        quota::clear(ProviderId { id: provider })?;
    }
    context.show(&quota::meters(())?, |meters| {
        if meters.is_empty() {
            output::line("Nothing is measured yet. Each turn of a run adds to the quota ledger.");
        }
        meters.iter().for_each(print);
    });
    Ok(ExitCode::SUCCESS)
}

fn print(meter: &QuotaMeter) {
    let state = match meter.resets_at {
        Some(reset) => style(format!("limited until {}", wording::time(reset))).red(),
        None if meter.limited => style("limited, with no reset time given".into()).red(),
        None if !meter.limited_models.is_empty() => {
            let models = wording::inline(&meter.limited_models.join(", "));
            style(format!("limited only for the model {models}")).yellow()
        }
        None => style("not limited".into()).green(),
    };
    let (name, at) = (wording::inline(&meter.provider), wording::time(meter.measured_at));
    output::line(format_args!(
        "{}: {state} {}",
        style(name).bold(),
        style(format!("(as of {at})")).dim()
    ));
    let width = meter.windows.iter().map(|window| window.name.len()).max().unwrap_or(0);
    meter.windows.iter().for_each(|window| output::line(bar(window, width)));
    let spend = &meter.spend;
    let covered = match spend.covered_usd > 0.0 {
        true => format!(", {} covered by a subscription", text::dollars(spend.covered_usd)),
        false => String::new(),
    };
    output::line(format_args!(
        "  last 24 hours: {}, {}, cost {}{covered}",
        text::counted(meter.calls, "call"),
        text::counted(spend.tokens(), "token"),
        wording::cost(spend),
    ));
}

fn bar(window: &QuotaWindow, width: usize) -> String {
    let percent = window.used_percent;
    let full = ((percent / 100.0 * BAR_CELLS as f64).round() as usize).min(BAR_CELLS);
    let colour = match percent {
        ..75.0 => Style::new().green(),
        ..100.0 => Style::new().yellow(),
        _ => Style::new().red(),
    };
    let (used, free) =
        (colour.apply_to("█".repeat(full)), style("░".repeat(BAR_CELLS - full)).dim());
    let reset = window.resets_at.map(|reset| format!(", resets {}", wording::time(reset)));
    let name = wording::inline(&window.name);
    format!("  {name:width$}  {used}{free} {percent:3.0}%{}", reset.unwrap_or_default())
}
