//! The man page and `docs/cli.md`, both made from the commands' own help.

use std::io::{self, Write};

use clap::{Arg, Command};
use clap_mangen::roff::{Roff, bold, roman};

use crate::help;

/// One page that holds every command.
pub fn man(root: &Command, out: &mut dyn Write) -> io::Result<()> {
    let page = clap_mangen::Man::new(root.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    let mut roff = Roff::new();
    for (heading, commands) in help::groups(root) {
        roff.control("SH", [heading.to_uppercase().as_str()]);
        for (name, text) in commands.into_iter().flat_map(|command| helps("autodev", command)) {
            roff.control("SS", [name.as_str()]).control("nf", []);
            text.lines().for_each(|line| _ = roff.text([roman(line)]));
            roff.control("fi", []);
        }
    }
    roff.control("SH", ["EXAMPLES"]);
    for (example, purpose) in help::EXAMPLES {
        roff.control("TP", []).text([bold(example)]).text([roman(purpose)]);
    }
    roff.control("SH", ["EXIT STATUS"]).text([roman(help::EXIT_CODES)]);
    roff.to_writer(out)
}

/// The full name and the help of `command`, then of each command below it.
fn helps(parent: &str, command: &Command) -> Vec<(String, String)> {
    let name = format!("{parent} {}", command.get_name());
    let alone = command.clone().bin_name(&name).term_width(100);
    let mut alone = alone.disable_help_flag(true).disable_help_subcommand(true);
    let help = alone.render_help();
    let lines: Vec<_> = help.to_string().lines().map(|line| line.trim_end().to_owned()).collect();
    let below = alone.get_subcommands().filter(|inner| !inner.is_hide_set());
    let mut all = vec![(name.clone(), lines.join("\n").trim_end().to_owned())];
    let once = |flag: Arg| if flag.is_global_set() { flag.hide(true) } else { flag };
    all.extend(below.flat_map(|inner| helps(&name, &inner.clone().mut_args(once))));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reference(root: &Command) -> String {
        let overview = root.clone().term_width(100).render_help().to_string();
        let mut text = format!(
            "<!-- Generated from the commands' help by `make generate`. Do not edit. -->\n\n\
             # The command line\n\n```\n{}\n```\n\n\
             Every command takes `-C`, `--yes` and `--json`. A question with no terminal and no \
             `--yes` is an error.\n{}\n",
            overview.trim_end(),
            help::EXIT_CODES
        );
        for (heading, commands) in help::groups(root) {
            text += &format!("\n## {heading}\n");
            for (name, help) in commands.into_iter().flat_map(|it| helps("autodev", it)) {
                // What a command is for stands in the list above it.
                let (about, rest) = help.split_once("\n\nUsage: ").unwrap();
                let (usage, details) = rest.split_once("\n\n").unwrap_or((rest, ""));
                let more = about.split_once("\n\n").map_or("", |(_, more)| more);
                // A bare argument is in the usage already.
                let says_more = |line: &&str| {
                    !line.trim().is_empty()
                        && (line.trim().contains(' ')
                            || !line.ends_with([':', '>', ']']) && !line.ends_with("..."))
                };
                let lines = Vec::from_iter(more.lines().chain(details.lines()).filter(says_more));
                let usage = usage.replace(" [OPTIONS]", "").replace("\n      ", "`, `");
                if !lines.is_empty() {
                    text += &format!("\n### `{usage}`\n\n```\n{}\n```\n", lines.join("\n"));
                } else if usage != name {
                    text += &format!("\n### `{usage}`\n");
                }
            }
        }
        text
    }

    #[test]
    fn generated_reference_is_current() {
        crate::command().debug_assert();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cli.md");
        let reference = reference(&crate::command());
        if std::env::var_os("AUTODEV_GENERATE").is_some() {
            std::fs::write(path, &reference).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == reference, "run `make generate`");
    }
}
