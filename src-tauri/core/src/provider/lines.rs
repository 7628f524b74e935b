//! Cuts a stream into whole lines, in bounded memory.

use serde_json::Value;

use crate::model::limits::OUTPUT_LINE_BYTES;

/// A line that is not parsed is only ever shown, so its start is enough.
const SHOWN_BYTES: usize = 4096;

#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    /// One or more whole lines.
    Lines(&'a [u8]),
    /// A line has passed the limit, and none of it will be given.
    Dropped,
}

pub struct Lines {
    keeps_json: bool,
    /// What is kept of the line that has not ended yet.
    open: Vec<u8>,
    /// That line's real length.
    length: usize,
}

impl Lines {
    /// Gives a JSON object whole, and of any other long line the start.
    pub fn of_json() -> Self {
        // Untouched pages cost nothing, and a block this large goes back to the system when freed.
        Self { keeps_json: true, open: Vec::with_capacity(2 * OUTPUT_LINE_BYTES), length: 0 }
    }

    /// Gives the start of a long line.
    pub fn of_text() -> Self {
        Self { keeps_json: false, open: Vec::new(), length: 0 }
    }

    pub fn push(&mut self, chunk: &[u8], mut give: impl FnMut(Piece)) {
        let (Some(first), Some(last)) =
            (memchr::memchr(b'\n', chunk), memchr::memrchr(b'\n', chunk))
        else {
            return self.extend(chunk, &mut give);
        };
        self.extend(&chunk[..first], &mut give);
        self.end(&mut give);
        if last > first {
            give(Piece::Lines(&chunk[first + 1..last]));
        }
        self.extend(&chunk[last + 1..], &mut give);
    }

    /// Ends the open line, as a newline or the end of the stream does.
    pub fn end(&mut self, mut give: impl FnMut(Piece)) {
        if !self.open.is_empty() {
            give(Piece::Lines(&self.open));
        }
        self.open.clear();
        self.length = 0;
    }

    fn extend(&mut self, bytes: &[u8], mut give: impl FnMut(Piece)) {
        let was_within = self.length <= OUTPUT_LINE_BYTES;
        self.length = self.length.saturating_add(bytes.len());
        if self.length > OUTPUT_LINE_BYTES {
            self.open.clear();
            if was_within {
                give(Piece::Dropped);
            }
            return;
        }
        let first = self.open.iter().chain(bytes).take(SHOWN_BYTES).find(|byte| **byte != b' ');
        let whole = self.keeps_json && first == Some(&b'{');
        let room = if whole { bytes.len() } else { SHOWN_BYTES.saturating_sub(self.open.len()) };
        self.open.extend_from_slice(&bytes[..room.min(bytes.len())]);
    }
}

/// The lines that say something.
pub fn each(lines: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    lines.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// The line as a `T`, if it is a JSON object of that shape.
pub fn object<T: serde::de::DeserializeOwned>(line: &[u8]) -> Option<T> {
    line.starts_with(b"{").then(|| serde_json::from_slice(line).ok())?
}

/// The text at `pointer`, which is empty if there is none.
pub fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// The sum of those of `keys` that are counts.
pub fn sum(value: &Value, keys: &[&str]) -> u64 {
    keys.iter().filter_map(|key| value[key].as_u64()).fold(0, u64::saturating_add)
}

/// The items of a list, of which anything else has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The start of the line, as text without a terminal's colours.
pub fn shown(line: &[u8]) -> String {
    console::strip_ansi_codes(&String::from_utf8_lossy(&line[..line.len().min(SHOWN_BYTES)])).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line, with `None` for one that was dropped.
    fn cut(stream: &[u8], mut chunk_size: impl FnMut() -> usize) -> Vec<Option<Vec<u8>>> {
        let (mut lines, mut found, mut rest) = (Lines::of_json(), Vec::new(), stream);
        let mut give = |piece: Piece| match piece {
            Piece::Lines(lines) => found.extend(each(lines).map(|line| Some(line.to_vec()))),
            Piece::Dropped => found.push(None),
        };
        while let Some(chunk) = rest.split_off(..chunk_size().min(rest.len().max(1))) {
            lines.push(chunk, &mut give);
        }
        lines.end(give);
        found
    }

    #[test]
    fn the_lines_do_not_depend_on_how_the_stream_arrives() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let stream: Vec<u8> = (0..120).map(|_| b"{a \r\n\n"[random.usize(..6)]).collect();
            let whole: Vec<_> = each(&stream).map(|line| Some(line.to_vec())).collect();
            assert_eq!(cut(&stream, || random.usize(1..20)), whole);
        }
    }

    #[test]
    fn a_line_over_the_limit_is_dropped_and_the_next_is_read() {
        let json = |length| [b"{".to_vec(), vec![b'x'; length - 1], b"\n".to_vec()].concat();
        let stream = [json(OUTPUT_LINE_BYTES), json(OUTPUT_LINE_BYTES + 1), json(2)].concat();
        let lengths: Vec<_> =
            cut(&stream, || 65_536).iter().map(|line| line.as_ref().map(Vec::len)).collect();
        assert_eq!(lengths, [Some(OUTPUT_LINE_BYTES), None, Some(2)]);
    }

    #[test]
    fn only_the_start_of_a_long_plain_line_is_kept() {
        assert_eq!(cut(&vec![b'x'; 1 << 20], || 65_536), [Some(vec![b'x'; SHOWN_BYTES])]);
    }

    #[test]
    fn colours_are_not_shown() {
        assert_eq!(shown(b"\x1b[1;32mok\x1b[0m 3 tests"), "ok 3 tests");
    }
}
