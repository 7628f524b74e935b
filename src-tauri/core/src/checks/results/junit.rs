//! JUnit XML, read as a stream.

use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Outcome, Results};

/// The error goes on from "The report".
pub fn read(file: impl Read) -> Result<Results, String> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(file);
    let mut reader = Reader::from_reader(BufReader::new(text));
    let (mut results, mut buffer) = (Results::default(), Vec::new());
    let (mut depth, mut has_root) = (0_usize, false);
    let mut suite = String::new();
    let mut case: Option<(Outcome, String, String)> = None;
    loop {
        buffer.clear();
        // The parser's own words would quote the file.
        let Ok(event) = reader.read_event_into(&mut buffer) else {
            return Err(format!("is cut off or is not XML, near byte {}", reader.error_position()));
        };
        let closed = match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.name().0;
                if depth == 0 && !matches!(name, "testsuites" | "testsuite") {
                    return Err("is not JUnit XML".into());
                }
                has_root = true;
                match (name, &mut case) {
                    ("testsuite", _) => suite = attribute(tag, "name"),
                    ("testcase", _) => case = Some(begin(tag, &suite)),
                    ("failure" | "error", Some((outcome, ..))) => *outcome = Outcome::Failed,
                    ("skipped", Some((outcome @ Outcome::Passed, ..))) => {
                        *outcome = Outcome::Skipped
                    }
                    _ => {}
                }
                let is_open = matches!(event, Event::Start(_));
                depth += usize::from(is_open);
                if is_open { "" } else { name }
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                tag.name().0
            }
            Event::Eof if !has_root => return Err("is not XML".into()),
            Event::Eof if depth > 0 => return Err("is cut off".into()),
            Event::Eof => return Ok(results),
            _ => "",
        };
        if closed == "testcase"
            && let Some((outcome, id, file)) = case.take()
        {
            results.add(outcome, &id, &file);
        }
        if depth > 1_000 {
            return Err("is nested over 1,000 deep".into());
        }
    }
}

fn begin(tag: &BytesStart, suite: &str) -> (Outcome, String, String) {
    let (class, name) = (attribute(tag, "classname"), attribute(tag, "name"));
    let around = if class.is_empty() { suite } else { &class };
    // JUnit 5 puts the brackets of a call behind a method's name.
    let name = name.trim_end_matches("()");
    let id = if around.is_empty() { name.to_owned() } else { format!("{around}::{name}") };
    (Outcome::Passed, id, attribute(tag, "file"))
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let Ok(Some(found)) = tag.try_get_attribute(name) else { return String::new() };
    found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value.clone()).into_owned()
}

#[cfg(test)]
mod tests {
    const REPORT: &str = r#"<?xml version="1.0"?><testsuites><testsuite name="s">
        <testcase classname="a.B" name="x &amp; y"/><testcase name="z"><failure>no</failure></testcase>
        <testcase classname="a.B" name="w()"><skipped/></testcase></testsuite></testsuites>"#;

    #[test]
    fn a_report_reads_the_same_however_it_was_saved() {
        let wide: Vec<u8> =
            format!("\u{feff}{REPORT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in
            [REPORT.into(), format!("\u{feff}{}", REPORT.replace('\n', "\r\n")).into_bytes(), wide]
        {
            let results = super::read(&bytes[..]).unwrap();
            assert_eq!(Vec::from_iter(results.tests.keys()), ["a.B::w", "a.B::x & y", "s::z"]);
            let summary = results.summary(&[]);
            assert_eq!((summary.passed, summary.failed, summary.skipped), (1, 1, 1));
        }
    }

    #[test]
    fn no_part_of_a_report_passes_for_one() {
        for end in 0..REPORT.len() {
            assert!(super::read(&REPORT.as_bytes()[..end]).is_err(), "{}", &REPORT[..end]);
        }
        for other in ["all passed", "<html></html>", r#"{"tests": 3}"#] {
            assert!(super::read(other.as_bytes()).is_err(), "{other}");
        }
    }
}
