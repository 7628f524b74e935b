//! The part of a check's output that an agent is shown.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::text;

const BYTES: usize = 6 * 1024;
/// Of those, the most that lines about failures may take from the end of the output.
const FAILURE_BYTES: usize = 4 * 1024;
/// What was expected and what came usually follow the line that names a failure.
const LINES_AFTER: usize = 4;

static FAILURE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let words =
        r"\b(FAIL|FAILED|FAILURE|ERROR|[Ff]ailed|panicked|Traceback)\b|(Error|Exception)\b ?[:\[]";
    Regex::new(&format!(r"{words}|^\s*(not ok|E  |[✗✕×●✖]|error[:\[ ])|: (fatal )?error\b")).ok()
});

/// All of a short output. Of a long one the end, after the earlier lines that report failures.
pub fn of(output: &str, passed: bool) -> String {
    if output.len() <= BYTES {
        return output.to_owned();
    }
    let start_of_last = |bytes: usize| output.ceil_char_boundary(output.len() - bytes);
    let earlier = &output[..start_of_last(BYTES - FAILURE_BYTES)];
    let failures = if passed { String::new() } else { failures_in(earlier) };
    format!("{failures}[…]{}", &output[start_of_last(BYTES - failures.len())..])
}

fn failures_in(output: &str) -> String {
    let (mut found, mut wanted) = (String::new(), 0);
    for line in output.lines().map(|line| text::first_chars(line, 300)) {
        if FAILURE.as_ref().is_some_and(|failure| failure.is_match(line)) {
            wanted = 1 + LINES_AFTER;
        }
        if wanted > 0 {
            if found.len() + line.len() >= FAILURE_BYTES {
                break;
            }
            found.extend([line, "\n"]);
            wanted -= 1;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failure_is_not_crowded_out_by_a_coverage_table() {
        let table = "src/errors.py    10    0   100%\n".repeat(2_000);
        let output = format!("{table}FAILED test_sum\nE   assert 3 == 4\n{table}TOTAL 100%\n");
        let excerpt = super::of(&output, false);
        assert!(excerpt.starts_with("FAILED test_sum\nE   assert 3 == 4\n"), "{excerpt}");
        assert!(excerpt.ends_with("TOTAL 100%\n") && excerpt.len() < super::BYTES + 8);
    }
}
