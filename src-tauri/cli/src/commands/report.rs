//! `autodev report`: the morning report, as text, Markdown or JSON.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::report::{self, Format, Line, Mark, Report};
use console::style;

use crate::{Context, output, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Print Markdown, for a pull request or a note
    #[arg(long)]
    markdown: bool,
}

pub fn run(context: &Context, Args { markdown }: Args) -> Result<ExitCode> {
    let project = super::pr::project_to_show(context)?;
    context.show(&report::report(&project, ())?, |report| {
        print(report, markdown);
        super::task::report::point(&project);
    });
    Ok(ExitCode::SUCCESS)
}

pub fn print(report: &Report, markdown: bool) {
    if markdown {
        return output::line(report.markdown());
    }
    output::line(style(wording::inline(&report.headline)).bold());
    for section in report.sections(Format::Text) {
        output::line(format_args!("\n{}", style(section.title).bold()));
        for Line { mark, text, .. } in section.lines {
            let mark = mark.map(|mark| {
                let symbol = style(mark.symbol());
                format!(
                    "{} ",
                    match mark {
                        Mark::Good => symbol.green(),
                        Mark::Bad => symbol.red(),
                        Mark::Warning => symbol.yellow(),
                        _ => symbol.dim(),
                    }
                )
            });
            output::line(format_args!("  {}{text}", mark.unwrap_or_default()));
        }
    }
}
