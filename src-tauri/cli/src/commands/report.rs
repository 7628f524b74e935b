//! `autodev report`: the morning report, as text, Markdown or JSON.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::report::{self, Format, Line, Mark, Report, Section};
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
    let headline = style(wording::inline(&report.headline)).bold();
    output::line(format_args!("{headline}{}", sections(&report.sections(Format::Text))));
}

/// Each after an empty line.
pub fn sections(sections: &[Section]) -> String {
    let section = |section: &Section| {
        format!("\n\n{}{}", style(&section.title).bold(), lines(&section.lines, "  "))
    };
    sections.iter().map(section).collect()
}

fn lines(all: &[Line], indent: &str) -> String {
    let mut text = String::new();
    for line in all {
        let mark = line.mark.map(|mark| format!("{} ", coloured(mark))).unwrap_or_default();
        text += &format!("\n{indent}{mark}{}", line.text);
        text += &lines(&line.details, &format!("{indent}    "));
    }
    text
}

fn coloured(mark: Mark) -> console::StyledObject<&'static str> {
    let symbol = style(mark.symbol());
    match mark {
        Mark::Good => symbol.green(),
        Mark::Bad => symbol.red(),
        Mark::Warning => symbol.yellow(),
        Mark::Neutral => symbol.dim(),
    }
}
