//! How `autodev task add --from` read a list, for a person to look over.

use std::fmt::Write;

use autodev_core::api::backlog::{ListReading, ListedTask, Passage, ReadBy, TaskStatus};
use autodev_core::model::text::{counted, headline};
use autodev_core::{Error, Result};

use crate::{output, wording};

/// "a task for each bullet".
pub fn manner(by: ReadBy) -> &'static str {
    match by {
        ReadBy::Checkboxes => "a task for each checkbox",
        ReadBy::Bullets => "a task for each bullet",
        ReadBy::Headings => "a task for each heading",
        ReadBy::Lines => "a task for each line",
        ReadBy::Whole => "one task",
    }
}

pub fn page(reading: &ListReading) -> String {
    let mut page = format!("Read as {}, by line:", manner(reading.by));
    let mut headings: &[String] = &[];
    for task in &reading.tasks {
        if task.headings != headings {
            headings = &task.headings;
            row(&mut page, "", &format!("[{}]", headings.join(" > ")));
        }
        row(&mut page, &lines(task.line, task.last_line), &describe(task));
    }
    if reading.ordered {
        page += "\nEach task builds on those before it, as the plan has them.";
    }
    if reading.tasks.iter().any(|task| !task.headings.is_empty()) {
        page += "\nEvery builder and auditor is given the headings above its task.";
    }
    let sections = [
        (
            "Shared text, which builders and auditors are given with their task:",
            &reading.shared,
            "for ",
        ),
        ("Skipped:", &reading.skipped, ""),
    ];
    for (title, passages, lead) in sections.into_iter().filter(|(_, all, _)| !all.is_empty()) {
        let _ = write!(page, "\n{title}");
        for Passage { line, last_line, text, note } in passages {
            let text = text.split_whitespace().take(40).collect::<Vec<_>>().join(" ");
            let text = format!("{} ({lead}{})", headline(&text, 100), headline(note, 100));
            row(&mut page, &lines(*line, *last_line), &text);
        }
    }
    page
}

fn row(page: &mut String, lines: &str, text: &str) {
    let _ = write!(page, "\n{lines:>9}  {}", wording::inline(text));
}

fn lines(first: usize, last: usize) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

fn describe(ListedTask { title, known, .. }: &ListedTask) -> String {
    match known {
        None => title.clone(),
        Some(known) if known.status == TaskStatus::Dropped => {
            format!(
                "{title} (left out: it was dropped, and `autodev task retry {}` brings it back)",
                known.id
            )
        }
        Some(known) => format!("{title} (left out: it is {}, {})", known.id, known.status.label()),
    }
}

/// "`--by bullets` gives 4 tasks, `--by whole` gives 1 task."
pub fn other_ways(reading: &ListReading) -> String {
    let others = reading.choices.iter().filter(|choice| choice.by != reading.by);
    let others =
        others.map(|it| format!("`--by {}` gives {}", it.by.name(), counted(it.tasks, "task")));
    others.collect::<Vec<_>>().join(", ") + "."
}

/// Asks which reading was meant.
pub fn ask(reading: &ListReading, doubt: &str) -> Result<ReadBy> {
    eprintln!("\n{}", output::plain(doubt));
    for (number, choice) in (1..).zip(&reading.choices) {
        let shown = if choice.by == reading.by { ", as above" } else { "" };
        eprintln!("  {number}. {} ({}){shown}", manner(choice.by), choice.tasks);
    }
    loop {
        eprint!("Which is meant? Enter takes it as above, and q adds nothing. ");
        let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_else(|| "q".to_owned());
        let number = answer.trim().parse::<usize>().unwrap_or(0);
        match (answer.trim(), reading.choices.get(number.wrapping_sub(1))) {
            (_, Some(choice)) => return Ok(choice.by),
            ("" | "y", _) => return Ok(reading.by),
            ("q" | "n", _) => {
                return Err(Error::refused(
                    "Nothing was added.",
                    "Edit the list, and add it again.",
                ));
            }
            _ => {}
        }
    }
}
