//! The lines in which two texts differ.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

/// A stretch of lines as it was and as it is, counted from 0.
pub type Hunk = (DiffTag, Range<usize>, Range<usize>);

/// A line that is only indented anew counts if that puts it into another block, or out of one.
pub fn between(old: &str, new: &str) -> Vec<Hunk> {
    let [was, is] = [old, new].map(|text| Vec::from_iter(text.lines().map(str::trim)));
    let deadline = Some(Instant::now() + Duration::from_secs(5));
    let all = similar::capture_diff_slices_deadline(Algorithm::Patience, &was, &is, deadline);
    let (equal, mut hunks): (Vec<Hunk>, Vec<Hunk>) =
        all.iter().map(|it| it.as_tag_tuple()).partition(|(tag, ..)| *tag == DiffTag::Equal);
    let kept = Vec::from_iter(equal.into_iter().flat_map(|(_, was, is)| was.zip(is)));
    let before = places(old, kept.iter().map(|(was, _)| *was));
    let after = places(new, kept.iter().map(|(_, is)| *is));
    for ((was, is), (before, after)) in kept.into_iter().zip(before.into_iter().zip(after)) {
        if before.indent != after.indent && before.header != after.header {
            hunks.push((DiffTag::Replace, was..was + 1, is..is + 1));
        }
    }
    hunks.sort_by_key(|(_, _, is)| is.start);
    hunks
}

#[derive(Default)]
struct Place {
    indent: usize,
    /// The nearest kept line that it stands under, by its place among those. A header that is new
    /// or gone is a change of its own, so wrapping a block does not change all that it holds.
    header: Option<usize>,
}

/// For each of the `kept` lines of `text`, which come in rising order.
fn places(text: &str, kept: impl Iterator<Item = usize>) -> Vec<Place> {
    let (mut kept, mut places) = (kept.peekable(), Vec::new());
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    for (number, line) in text.lines().enumerate() {
        let own = kept.next_if_eq(&number).map(|_| places.len());
        let (mut place, code) = (Place::default(), line.trim_start());
        if !code.is_empty() && !code.starts_with(['#', '/', '*']) {
            let indent = line.len() - code.len();
            open.truncate(open.partition_point(|(outer, _)| *outer < indent));
            place = Place { indent, header: open.last().and_then(|(_, header)| *header) };
            open.push((indent, own.or(place.header)));
        }
        places.extend(own.map(|_| place));
    }
    places
}

#[cfg(test)]
mod tests {
    fn changed<'a>(old: &str, new: &'a str) -> Vec<&'a str> {
        let lines = super::between(old, new).into_iter().flat_map(|(_, _, is)| is);
        lines.filter_map(|at| new.lines().nth(at)).map(str::trim).collect()
    }

    const SUM: &str = "def f(all):\n  for it in all:\n    n += it\n\n  return n\n";

    #[test]
    fn a_line_that_moves_into_a_block_or_out_of_it_has_changed() {
        let inside = SUM.replace("  return", "    return");
        assert_eq!(changed(SUM, &inside), ["return n"]);
        assert_eq!(changed(&inside, SUM), ["return n"]);
        assert_eq!(changed("a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n"), ["c: 2"]);
        let braced =
            ["for (;;) {\n  a();\n}\nb();\nc();\n", "for (;;) {\n  a();\n  b();\n  c();\n}\n"];
        assert_eq!(changed(braced[0], braced[1]), ["b();", "c();", "}"]);
    }

    #[test]
    fn one_that_is_only_indented_anew_has_not() {
        assert_eq!(changed(SUM, &SUM.replace("  ", "\t").replace('\n', "\r\n")), [""; 0]);
        let wrapped = SUM.replace("\n  ", "\n    ").replace("):\n", "):\n  with lock:\n");
        assert_eq!(changed(SUM, &wrapped), ["with lock:"]);
        assert_eq!(changed(&wrapped, SUM), [""; 0]);
    }
}
