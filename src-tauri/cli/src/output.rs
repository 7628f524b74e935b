//! Printing. Colour is for terminals, and text from users or agents never steers one.

use std::fmt::Display;
use std::io::Write;

use autodev_core::Error;
use console::{Alignment, style};
use serde::Serialize;

/// Prints a line on stdout. Pass text from users or agents through [`plain`] first.
pub fn line(text: impl Display) {
    // A reader that has seen enough, such as `head`, is no error.
    if writeln!(std::io::stdout(), "{text}").is_err() {
        std::process::exit(0);
    }
}

pub fn json(value: &impl Serialize) {
    // In one piece: stdout would otherwise be written to once for each line.
    line(serde_json::to_string_pretty(value).unwrap_or_default());
}

/// Prints `rows` in columns under `headings`. Cells may be coloured.
pub fn table(headings: &[&str], rows: &[Vec<String>]) {
    let headings: Vec<String> = headings.iter().map(|it| style(it).dim().to_string()).collect();
    let rows = || std::iter::once(&headings).chain(rows);
    let width = |column| {
        rows()
            .filter_map(|row| row.get(column))
            .map(|it: &String| console::measure_text_width(it))
            .max()
    };
    let widths: Vec<usize> = (0..headings.len()).filter_map(width).collect();
    for row in rows() {
        let pad = |(cell, width): (&String, &usize)| {
            console::pad_str(cell, *width, Alignment::Left, None).into_owned()
        };
        line(row.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  ").trim_end());
    }
}

/// Prints a unified diff.
pub fn patch(diff: &str) {
    for text in plain(diff).lines() {
        match text.as_bytes() {
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => line(style(text).bold()),
            [b'+', ..] => line(style(text).green()),
            [b'-', ..] => line(style(text).red()),
            [b'@', ..] => line(style(text).cyan()),
            _ => line(text),
        }
    }
}

pub fn warning(text: &str) {
    eprintln!("{} {}", style("warning:").for_stderr().yellow().bold(), plain(text));
}

pub fn error(error: &Error) {
    eprintln!("{} {}", style("error:").for_stderr().red().bold(), plain(&error.message));
    eprintln!("{} {}", style("hint:").for_stderr().cyan().bold(), plain(&error.hint));
}

/// `text` with every character that a terminal would obey replaced by a visible one.
pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace(autodev_core::model::text::is_unseen, "\u{fffd}")
}
