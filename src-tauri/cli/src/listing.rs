//! Printing a list of any length, and following it: what `thread` and `logs` share.

use std::slice;

use autodev_core::Result;
use autodev_core::api::{Project, live::Changes, tail::Records};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::{Context, output};

#[derive(clap::Args)]
pub struct Extent {
    /// Show only the last N
    #[arg(short = 'n', long, value_name = "N")]
    pub last: Option<usize>,
    /// Keep showing new ones; with --json, one object to a line
    #[arg(short, long)]
    pub follow: bool,
}

impl Extent {
    /// Prints `records`, each as `text` words it. A person who would see nothing is told `empty`.
    pub fn print<T: Serialize + DeserializeOwned>(
        &self,
        context: &Context,
        project: &Project,
        mut records: Records<T>,
        text: impl Fn(&T) -> String,
        empty: &str,
    ) -> Result<()> {
        let line = |record: T| if context.json { json!(record).to_string() } else { text(&record) };
        if self.follow {
            let mut changes = Changes::new()?;
            loop {
                records.read().map(line).for_each(output::line);
                changes.next(slice::from_ref(project));
            }
        }
        let mut lines = records.read().take(self.last.unwrap_or(usize::MAX)).map(line).peekable();
        if context.json {
            output::line("[");
            while let Some(line) = lines.next() {
                let comma = if lines.peek().is_some() { "," } else { "" };
                output::line(format_args!("  {line}{comma}"));
            }
            output::line("]");
        } else if lines.peek().is_some() {
            lines.for_each(output::line);
        } else if self.last != Some(0) {
            eprintln!("{empty}");
        }
        Ok(())
    }
}
