//! The shape of a list, in whole lines: its blocks, and the sections that they stand in.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex_lite::Regex;

use super::words::{self, Mark, Topic};
use crate::config::edited;

/// What word processors and chat programs put before an item.
const BULLETS: [char; 7] = ['•', '◦', '▪', '‣', '–', '—', '·'];
/// Items below this many others are only text.
const DEEPEST: usize = 6;

pub type Lines = Range<usize>;

pub struct Outline {
    pub lines: Vec<String>,
    /// In order. An item is followed by those that it holds.
    pub blocks: Vec<Block>,
    /// In order. The first is the whole text.
    pub sections: Vec<Section>,
    /// For each line, the innermost section that holds it.
    pub section_of: Vec<usize>,
}

#[derive(Clone)]
pub struct Block {
    pub lines: Lines,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Heading(usize),
    /// A line that announces what follows.
    Label,
    /// `list` is the first line of the list that it is in.
    Item {
        depth: usize,
        list: usize,
    },
    /// "Done when", with all that is listed under it.
    Criteria,
    Code,
    Text,
    /// It says nothing to a reader, for this reason.
    Unseen(&'static str),
}

pub struct Section {
    pub title: String,
    pub topic: Topic,
    /// The heading, label or item that begins it.
    pub head: Lines,
    pub lines: Lines,
    pub parent: usize,
    pub kind: Kind,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let lines = normalised(text);
        let blocks = with_criteria(&lines, blocks(&lines));
        let whole = Section {
            title: String::new(),
            topic: Topic::Unknown,
            head: 0..0,
            lines: 0..lines.len(),
            parent: 0,
            kind: Kind::Text,
        };
        let section_of = vec![0; lines.len()];
        let mut outline = Self { lines, blocks, sections: vec![whole], section_of };
        outline.find_sections();
        outline
    }

    fn find_sections(&mut self) {
        for place in 0..self.blocks.len() {
            let (Block { lines, kind }, rest) = (&self.blocks[place], &self.blocks[place + 1..]);
            let next = rest.first().map(|next| next.kind);
            let start_of =
                |next: Option<&Block>| next.map_or(self.lines.len(), |it| it.lines.start);
            let is_item = |block: &Block| matches!(block.kind, Kind::Item { .. });
            let (head, end) = match (*kind, next) {
                (Kind::Heading(level), _) => {
                    let ends =
                        |it: &&Block| matches!(it.kind, Kind::Heading(other) if other <= level);
                    (lines.clone(), start_of(rest.iter().find(ends)))
                }
                (Kind::Label, Some(Kind::Item { .. })) => {
                    (lines.clone(), start_of(rest.iter().find(|it| !is_item(it))))
                }
                (Kind::Item { depth, .. }, Some(Kind::Item { depth: below, .. }))
                    if below > depth =>
                {
                    (lines.start..lines.start + 1, lines.end)
                }
                _ => continue,
            };
            let title = title(&self.lines[head.start], *kind).to_owned();
            let (parent, lines) = (self.section_of[head.start], head.start..end);
            self.section_of[lines.clone()].fill(self.sections.len());
            let (topic, kind) = (words::topic(&title), *kind);
            self.sections.push(Section { title, topic, head, lines, parent, kind });
        }
    }

    /// The sections around `line`, from the innermost to the whole text.
    pub fn around(&self, line: usize) -> impl Iterator<Item = usize> {
        let outward = |place: &usize| (*place > 0).then(|| self.sections[*place].parent);
        std::iter::successors(Some(self.section_of[line]), outward)
    }

    /// What the nearest section that says anything says of `line`.
    pub fn topic_at(&self, line: usize) -> Topic {
        let above = self.around(line).map(|place| &self.sections[place]);
        let mut topics = above.filter(|it| it.head.end <= line).map(|it| it.topic);
        topics.find(|topic| *topic != Topic::Unknown).unwrap_or(Topic::Unknown)
    }

    /// The checkbox and the first words of an item or a heading.
    pub fn marked(&self, block: &Block) -> (Mark, &str) {
        let title = title(&self.lines[block.lines.start], block.kind);
        match (words::unboxed(title), block.kind) {
            // "### 1. [ ] Export".
            ((Mark::None, _), Kind::Heading(_)) => match words::unboxed(without_bullet(title)) {
                (Mark::None, _) => (Mark::None, title),
                boxed => boxed,
            },
            (marked, _) => marked,
        }
    }

    /// The blocks that begin within `lines`.
    pub fn within(&self, lines: &Lines) -> &[Block] {
        let before = |line: usize| self.blocks.partition_point(|block| block.lines.start < line);
        &self.blocks[before(lines.start)..before(lines.end.max(lines.start))]
    }
}

fn title(line: &str, kind: Kind) -> &str {
    let line = line.trim();
    match kind {
        Kind::Heading(_) => {
            let title = line.trim_start_matches('#');
            title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title).trim()
        }
        Kind::Label => line.trim_matches(['*', '_', ':', ' ']),
        _ => without_bullet(line),
    }
}

pub fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match unnumbered.len() < line.len() {
        true => unnumbered.strip_prefix(['.', ')']),
        false => line.strip_prefix(['-', '*', '+']),
    };
    match rest {
        Some(rest) if rest.is_empty() || rest.starts_with([' ', '\t']) => rest.trim_start(),
        _ => line,
    }
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// `lines`, less the indent that they share.
pub fn dedented(lines: &[String]) -> Vec<&str> {
    let written = lines.iter().filter(|line| !line.is_empty());
    let shared = written.map(|line| indent(line)).min().unwrap_or(0);
    lines.iter().map(|line| line.get(shared..).unwrap_or_default()).collect()
}

/// The same lines, with each item as Markdown wants it. Fenced code stays as it is.
fn normalised(text: &str) -> Vec<String> {
    let clean = edited::clean(text.trim_start_matches('\u{feff}')).replace('\u{a0}', " ");
    let lines: Vec<String> = clean.lines().map(|line| line.trim_end().to_owned()).collect();
    let (mut normal, mut fenced, mut announced, mut excess) = (Vec::new(), false, false, 0);
    // A list that is indented, as a whole or below its heading, would read as code.
    for line in dedented(&lines) {
        let (space, rest) = line.split_at(indent(line));
        let is_fence = rest.starts_with("```") || rest.starts_with("~~~");
        fenced ^= is_fence && !rest.trim_start_matches('`').contains("```");
        if fenced || is_fence || rest.is_empty() {
            normal.push(line[space.len().min(excess)..].to_owned());
            continue;
        }
        let rest = as_item(rest).unwrap_or_else(|| rest.to_owned());
        let is_item = without_bullet(&rest) != rest;
        excess = if announced && is_item { space.len() } else { excess.min(space.len()) };
        announced =
            space.is_empty() && !is_item && (rest.starts_with('#') || words::is_label(&rest));
        normal.push(format!("{}{rest}", &space[excess..]));
    }
    normal
}

/// What people type as an item and Markdown takes for none: "• A", "-A", "1.A", "[ ] A".
fn as_item(line: &str) -> Option<String> {
    static UNSPACED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"^(-|\d{1,3}[.)])([A-Z][a-z]|\[.?\])|^(\*)\[.?\]").ok());
    if let Some(rest) = line.strip_prefix(BULLETS) {
        return Some(format!("- {}", rest.trim_start()));
    }
    if words::unboxed(line).0 != Mark::None {
        return Some(format!("- {line}"));
    }
    let found = UNSPACED.as_ref()?.captures(line)?;
    let (bullet, rest) = line.split_at(found.get(1).or(found.get(3))?.end());
    Some(format!("{bullet} {rest}"))
}

/// Not left to the parser, which also takes a list between two rules for one.
fn front_matter(lines: &[String]) -> usize {
    let [first, rest @ ..] = lines else { return 0 };
    let entry = rest.iter().find(|line| !line.is_empty()).and_then(|line| line.split_once(':'));
    let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if first != "---" || !entry.is_some_and(|(key, _)| is_key(key)) {
        return 0;
    }
    rest.iter().position(|line| line == "---").map_or(0, |end| end + 2)
}

fn blocks(lines: &[String]) -> Vec<Block> {
    let first = front_matter(lines);
    let (mut source, mut starts) = (String::new(), Vec::new());
    for line in &lines[first..] {
        starts.push(source.len());
        source += line;
        source.push('\n');
    }
    let lines_of = |bytes: Range<usize>| {
        let text = &source[bytes.clone()];
        let start = bytes.start + text.len() - text.trim_start().len();
        let line = |byte: usize| first + starts.partition_point(|start| *start <= byte) - 1;
        line(start)..line((bytes.start + text.trim_end().len()).saturating_sub(1).max(start)) + 1
    };
    let mut blocks = Vec::new();
    if first > 0 {
        blocks.push(Block { lines: 0..first, kind: Kind::Unseen("front matter") });
    }
    // The first line of each open list, and how many elements are open.
    let (mut lists, mut open) = (Vec::new(), 0);
    for (event, bytes) in Parser::new(&source).into_offset_iter() {
        let tag = match event {
            Event::Start(tag) => tag,
            Event::End(_) => {
                open -= 1;
                lists.truncate(usize::div_ceil(open, 2));
                continue;
            }
            Event::Rule if open == 0 => {
                blocks.push(Block { lines: lines_of(bytes), kind: Kind::Unseen("a divider") });
                continue;
            }
            _ => continue,
        };
        open += 1;
        let kind = match tag {
            Tag::List(_) if open == 2 * lists.len() + 1 && lists.len() < DEEPEST => {
                lists.push(lines_of(bytes).start);
                continue;
            }
            Tag::Item if open == 2 * lists.len() => {
                Kind::Item { depth: lists.len() - 1, list: lists[lists.len() - 1] }
            }
            _ if open > 1 => continue,
            // Several lines above a `---` were not meant as a heading.
            Tag::Heading { level, .. } if lines_of(bytes.clone()).len() <= 2 => {
                Kind::Heading(level as usize)
            }
            Tag::CodeBlock(_) => Kind::Code,
            Tag::HtmlBlock if is_comment(&source[bytes.clone()]) => Kind::Unseen("a comment"),
            _ => Kind::Text,
        };
        let block = Block { lines: lines_of(bytes), kind };
        // In "- - A" the second item has no line of its own.
        if blocks.last().is_none_or(|last| last.lines.start < block.lines.start) {
            blocks.push(block);
        }
    }
    with_labels(lines, blocks)
}

fn is_comment(html: &str) -> bool {
    let inside = html.trim().strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
    inside.is_some_and(|inside| !inside.contains("-->"))
}

/// Makes a block of each label that ends a paragraph, or that Markdown adds to the item above it.
fn with_labels(lines: &[String], blocks: Vec<Block>) -> Vec<Block> {
    let mut all: Vec<Block> = Vec::new();
    let mut labels = Vec::new();
    for mut block in blocks {
        let last = block.lines.end - 1;
        let may_end_in_one = match block.kind {
            Kind::Text => true,
            Kind::Item { depth: 0, .. } => last > block.lines.start,
            Kind::Item { .. } => labels.last() == Some(&last),
            _ => false,
        };
        if may_end_in_one && indent(&lines[last]) == 0 && words::is_label(&lines[last]) {
            block.lines.end = last;
            labels.push(last);
        }
        if !block.lines.is_empty() {
            all.push(block);
        }
    }
    labels.dedup();
    all.extend(labels.into_iter().map(|line| Block { lines: line..line + 1, kind: Kind::Label }));
    all.sort_by_key(|block| block.lines.start);
    all
}

/// Joins each "Done when" with what is listed under it, so that none of that passes for a task.
fn with_criteria(lines: &[String], blocks: Vec<Block>) -> Vec<Block> {
    let opens = |block: &Block| match block.kind {
        Kind::Heading(_) | Kind::Label | Kind::Text | Kind::Item { depth: 0, .. } => {
            words::opens_criteria(&lines[block.lines.start])
        }
        _ => false,
    };
    let is_heading = |block: &&Block| matches!(block.kind, Kind::Heading(_));
    let several = blocks.iter().filter(|block| opens(block)).count() > 1;
    let one_subject = blocks.iter().filter(is_heading).count() <= 2;
    let (mut joined, mut level, mut after_item) = (Vec::<Block>::new(), 0, false);
    let mut rest = blocks.iter().peekable();
    while let Some(block) = rest.next() {
        let mut end = block.lines.end;
        match block.kind {
            // One that stands beside the others, and alone, is for all of them.
            Kind::Heading(own) if !opens(block) || own <= level && !several && !one_subject => {
                (level, after_item) = (own, false);
                joined.push(block.clone());
                continue;
            }
            _ if !opens(block) => {
                after_item |= matches!(block.kind, Kind::Item { .. });
                joined.push(block.clone());
                continue;
            }
            Kind::Heading(own) => {
                let holds = |next: &&Block| !matches!(next.kind, Kind::Heading(it) if it <= own);
                while let Some(next) = rest.next_if(holds) {
                    end = end.max(next.lines.end);
                }
            }
            _ => {
                // Among tasks, a blank line ends the criteria, though to Markdown the list goes on.
                let holds = |next: &Block, end: usize| {
                    let goes_on = !after_item || end == block.lines.end || next.lines.start == end;
                    let is_listed = matches!(next.kind, Kind::Item { .. });
                    next.lines.start < end || block.kind == Kind::Label && is_listed && goes_on
                };
                while let Some(next) = rest.next_if(|next| holds(next, end)) {
                    end = end.max(next.lines.end);
                }
            }
        }
        joined.push(Block { lines: block.lines.start..end, kind: Kind::Criteria });
    }
    joined
}
