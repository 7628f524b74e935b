//! What to try for one changed file, and what may be concluded from each try.

use std::collections::BTreeSet;

use similar::DiffTag;

use super::operators::{self, Block, Mutant};
use super::{canned, nodes, spared};
use crate::ecosystem::syntax::Source;
use crate::ecosystem::{all, fits, is_prose};
use crate::git::well_known;
use crate::proof::hunks::{self, Hunk};
use crate::proof::roles::Role;
use crate::proof::sensitive::{self, code_lines};
use crate::proof::subject::Edit;

#[derive(Default)]
pub struct Plan {
    pub path: String,
    pub text: String,
    /// Each before those within it.
    pub blocks: Vec<Block>,
    /// For each line, the most telling first.
    pub mutants: Vec<Mutant>,
    /// The functions that only know a few answers, each with its changed lines.
    pub canned: Vec<(String, Vec<usize>)>,
    /// It is a program, and not data or settings, so a test could be asked of it.
    pub is_code: bool,
    /// It lies beside the product, as an example does. It has gaps only if some test runs it.
    pub is_aside: bool,
    /// Why nothing can be tried.
    pub obstacle: Option<&'static str>,
}

#[rustfmt::skip]
const PROGRAMS: &[&str] = &[
    "bash", "c", "cc", "clj", "cpp", "cs", "dart", "ex", "exs", "h", "hpp", "hs", "java", "kt", "lua", "m", "ml", "php", "pl",
    "rb", "scala", "sh", "swift", "zig",
];
/// Folders at the top of a project, and files that only say how it is packaged.
#[rustfmt::skip]
const ASIDE: [&str; 11] = [
    "doc", "docs", "example", "examples", "bench", "benches", "benchmark", "benchmarks", "setup.py", "MANIFEST.in", "CITATION.cff",
];
const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "ico"];

/// `None` for a file that no test need hold. `all` are the work's edits.
pub fn of(edit: &Edit, all_edits: &[Edit]) -> Option<Plan> {
    let (path, name) = (edit.path().to_string(), String::from_utf8_lossy(edit.path().name()));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_manifest = all(|it| it.dependencies).any(|(pattern, _)| fits(pattern, &name));
    let needs_nothing = is_prose(&path)
        || is_manifest
        || name.starts_with('.')
        || PICTURES.contains(&extension)
        || [".d.ts", ".d.mts", ".d.cts", ".pyi", "py.typed"].iter().any(|end| name.ends_with(end))
        || well_known::is_generated(edit.path())
        || sensitive::automation(edit).is_some();
    let is_file = edit.change.new.as_ref().is_some_and(|entry| entry.starts_with("100"));
    if edit.role != Role::Code || !is_file || needs_nothing || sensitive::changes_nothing(edit) {
        return None;
    }
    let is_aside =
        path.split('/').next().is_some_and(|it| ASIDE.contains(&it) || it.starts_with('.'));
    let mut plan = Plan { path, is_aside, text: edit.new.clone(), ..Plan::default() };
    if !edit.is_read || edit.new.contains(char::REPLACEMENT_CHARACTER) {
        plan.obstacle = Some("It is too long, or is no plain text, so it was not tried.");
        return Some(plan);
    }
    // Of a file that was renamed, only what differs is new.
    let is_origin = |it: &&Edit| {
        it.change.new.is_none() && edit.is_added() && share_most_lines(&it.old, &edit.new)
    };
    let old = all_edits.iter().find(is_origin).map_or(&edit.old, |origin| &origin.old);
    let hunks = hunks::between(old, &edit.new);
    let (old_lines, starts) = (Vec::from_iter(old.split_inclusive('\n')), line_starts(&edit.new));
    let reversal = |(tag, was, is): &Hunk| {
        let (text, bytes) = (old_lines[was.clone()].concat(), starts[is.start]..starts[is.end]);
        let what = if *tag == DiffTag::Delete {
            "The lines that were removed here can be put back"
        } else {
            "This change can be undone"
        };
        let lines = if is.is_empty() {
            vec![(is.start + 1).min(starts.len() - 1).max(1)]
        } else {
            (is.start + 1..=is.end).collect()
        };
        let is_idle =
            code_lines(&plan.path, &text).eq(code_lines(&plan.path, &edit.new[bytes.clone()]));
        (!is_idle).then(|| Mutant { bytes, text, lines, what: what.into(), block: None })
    };
    match Source::parse(&plan.path, &edit.new).filter(|source| !source.has_error()) {
        Some(source) => {
            let changed =
                BTreeSet::from_iter(hunks.iter().flat_map(|(_, _, is)| is.start + 1..=is.end));
            let elsewhere =
                BTreeSet::from_iter(all_edits.iter().flat_map(Edit::added_lines).map(str::trim));
            let removals =
                hunks.iter().filter(|(tag, ..)| *tag == DiffTag::Delete).filter_map(reversal);
            let is_lost_logic = |it: &Mutant| {
                nodes::is_in_a_function(&source, it.bytes.start)
                    && spared::is_a_guard(&it.text)
                    && !it.text.lines().all(|line| elsewhere.contains(line.trim()))
            };
            let removals = Vec::from_iter(removals.filter(is_lost_logic));
            (plan.blocks, plan.mutants) = operators::find(&source, &changed);
            plan.mutants.extend(removals);
            for (name, function) in canned::functions(&source, &changed) {
                let lines = changed.range(function.line()..=function.last_line());
                plan.canned.push((name.into(), lines.copied().collect()));
            }
            plan.is_code = true;
        }
        None => {
            plan.mutants = hunks.iter().filter_map(reversal).collect();
            plan.is_code = PROGRAMS.contains(&extension) || edit.new.starts_with("#!");
        }
    }
    Some(plan)
}

fn share_most_lines(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| BTreeSet::from_iter(text.lines().map(str::trim)));
    one.intersection(&other).count() * 2 > one.len().max(other.len())
}

/// With the text's end as the last.
fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some(*at)
    });
    [0].into_iter().chain(ends).collect()
}

impl Plan {
    /// The file as `mutant` leaves it, unless that is not even well formed.
    pub fn text_with(&self, mutant: &Mutant) -> Option<String> {
        let mut text = self.text.clone();
        text.replace_range(mutant.bytes.clone(), &mutant.text);
        let is_broken =
            |text: &str| Source::parse(&self.path, text).is_some_and(|it| it.has_error());
        (!is_broken(&text) || is_broken(&self.text)).then_some(text)
    }

    /// `block` and those around it, from the inside out.
    pub fn outwards(&self, block: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(block, |at| self.blocks[*at].mutant.block)
    }
}
