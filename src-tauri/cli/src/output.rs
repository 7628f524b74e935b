//! Printing. Colour is for terminals, and text from users or agents never steers one.

use std::fmt::Display;
use std::io::Write;

use autodev_core::Error;
use console::style;
use serde::Serialize;

/// Prints a line on stdout. Pass text from users or agents through [`plain`] first.
pub fn line(text: impl Display) {
    // A reader that has seen enough, such as `head`, is no error.
    if writeln!(std::io::stdout(), "{text}").is_err() {
        std::process::exit(0);
    }
}

pub fn json(value: &impl Serialize) {
    line(format_args!("{:#}", serde_json::json!(value)));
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
    let obeyed = |c: char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders || c.is_control() && !matches!(c, '\n' | '\t')
    };
    text.replace("\r\n", "\n").replace(obeyed, "\u{fffd}")
}
