//! Which parts of a Markdown text a forge's page shows.

use pulldown_cmark::{Event, Options, Parser, Tag};

pub struct Shown {
    pub text: String,
    /// How many comments were taken out.
    pub hidden: usize,
    /// One more has no end, so that the page stops there.
    pub unclosed: bool,
}

/// `text` without its HTML comments, and without the link definitions that nothing uses, which
/// people write as comments too. What only looks like either, as in code, stays.
pub fn shown(text: &str) -> Shown {
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let (mut drawn, mut commented) = (vec![false; text.len()], vec![false; text.len()]);
    let (mut open, mut hidden) = (None, 0);
    while let Some((event, range)) = events.next() {
        match event {
            // These may hold definitions, for which there is no event.
            Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item) | Event::End(_) => continue,
            Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => {
                if let Some(definition) = events.reference_definitions().get(&id) {
                    drawn[definition.span.clone()].fill(true);
                }
            }
            // A comment goes on through the text between blocks of HTML, whose `>` is escaped.
            Event::Html(_) | Event::InlineHtml(_) => {
                for at in range.clone() {
                    let rest = &text.as_bytes()[at..range.end];
                    match open {
                        None if rest.starts_with(b"<!--") => open = Some(at),
                        Some(start) if rest.starts_with(b"-->") => {
                            commented[start..at + "-->".len()].fill(true);
                            (open, hidden) = (None, hidden + 1);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        drawn[range].fill(true);
    }
    commented[open.unwrap_or(text.len())..].fill(true);

    let (mut kept, mut start) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let is_drawn = drawn[start..start + line.len()].contains(&true);
        if is_drawn || !line.contains(char::is_alphabetic) {
            kept.extend(
                line.char_indices().filter(|(at, _)| !commented[start + at]).map(|it| it.1),
            );
        } else if !commented[start] {
            hidden += 1;
        }
        start += line.len();
    }
    Shown { text: kept, hidden, unclosed: open.is_some() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_only_looks_like_a_comment_stays() {
        for text in [
            "It fails on `<!--` in a page.\n\nThe rest.",
            "An open <!-- in a sentence.\n\nThe rest --> and more.",
            "```html\n<!-- a -->\n<!--\n[//]: # (b)\n```\nThe rest.",
            "Code:\n\n    <!-- a -->\n\nThe rest.",
            "Escaped \\<!-- a -->.",
            "See [the docs][d].\n\n[d]: https://h.test/docs\n",
            "- [ ] one\n- two\n\n> é\n\n| a |\n|---|\n| `<!--` |\n\n---\n1.\n",
        ] {
            let shown = shown(text);
            assert_eq!((&*shown.text, shown.hidden, shown.unclosed), (text, 0, false));
        }
    }

    #[test]
    fn what_a_page_hides_goes() {
        for (text, left) in [
            ("a<!-- é\ny -->b `<!--` c", "ab `<!--` c"),
            ("<!--\nx\n\ny\n-->\nb", "\nb"),
            ("<div>a<!-- x -->b<!-->c</div>", "<div>abc</div>"),
            ("[//]: # (x)\n[//]: <> (y)\n\n> [z]: h 'z\n> z'\n\nb", "\n\nb"),
            ("a\n\n> <!-- x\n\ny --> z", "a\n\n> "),
        ] {
            assert_eq!(shown(text).text, left);
        }
    }
}
