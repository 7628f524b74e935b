//! The mutants of changed lines, found in the syntax tree.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::nodes::{CALLS, CHOICES, FUNCTIONS, LOOPS, branches, callee, is_throw, statements};
use super::slips::{self, Slip};
use super::spared::{self, is_idle};
use crate::ecosystem::syntax::{Node, Source, Spelling};
use crate::model::text::{code, headline};

const MUTANTS_PER_LINE: usize = 4;
const CONTAINERS: [&str; 7] =
    ["list", "tuple", "set", "pair", "array", "array_expression", "tuple_expression"];
/// A small change to a file, which some test should notice.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub bytes: Range<usize>,
    pub text: String,
    /// The changed lines that it speaks for.
    pub lines: Vec<usize>,
    /// It goes on with "and no test fails".
    pub what: String,
    /// The innermost block around it, by its place among the blocks.
    pub block: Option<usize>,
}

/// The body of a function, a branch or a file. Its mutant makes it throw.
#[derive(Debug)]
pub struct Block {
    pub mutant: Mutant,
    /// It has changed lines that lie in no block within it.
    pub has_own_lines: bool,
    is_file: bool,
}

/// What a mutant tells, from the most to the least. The last two only show that a value is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Boundary,
    Logic,
    Arithmetic,
    Value,
    Deletion,
    Negation,
    Nothing,
}

struct Finder<'a> {
    spelling: &'static Spelling,
    text: &'a str,
    changed: &'a BTreeSet<usize>,
    /// Those of them that hold more than comments, documentation and brackets.
    changed_code: BTreeSet<usize>,
    blocks: Vec<Block>,
    /// The blocks around the node in hand, each with the byte at which it ends.
    open: Vec<(usize, usize)>,
    by_line: BTreeMap<usize, Vec<(Rank, Mutant)>>,
}

pub fn find(source: &Source, changed: &BTreeSet<usize>) -> (Vec<Block>, Vec<Mutant>) {
    let tests = BTreeSet::from_iter(source.test_code().map(|it| it.bytes().start));
    let matters = |node: Node| {
        let is_test =
            node.parent().is_some() && tests.contains(&node.bytes().start) && node.is_named();
        changed.range(node.line()..=node.last_line()).next().is_some() && !is_test && !is_idle(node)
    };
    let is_word = |node: &Node| node.text().contains(char::is_alphanumeric);
    let is_doc = |node: &Node| node.parent().is_some_and(Node::is_docstring);
    let words = source.root().tokens().filter(|it| is_word(it) && !is_doc(it));
    let changed_code = words.flat_map(|it| changed.range(it.line()..=it.last_line())).copied();
    let mut finder = Finder {
        changed_code: changed_code.collect(),
        spelling: &source.grammar.spelling,
        text: source.text,
        changed,
        blocks: Vec::new(),
        open: Vec::new(),
        by_line: BTreeMap::new(),
    };
    finder.open_file(source.root());
    let enters = |node: Node| matters(node) && !node.kind().contains("string") && !is_throw(node);
    for node in source.root().walk(enters).filter(|node| node.is_named() && matters(*node)) {
        finder.open.retain(|(_, end)| *end > node.bytes().start);
        finder.open_block(node);
        finder.note_line(node);
        finder.mutate(node);
    }
    let mut mutants = Vec::new();
    for mut of_line in finder.by_line.into_values() {
        of_line.sort_by_key(|(rank, _)| *rank);
        let telling = of_line.iter().filter(|(rank, _)| *rank < Rank::Nothing).count();
        mutants
            .extend(of_line.into_iter().take(telling.clamp(1, MUTANTS_PER_LINE)).map(|(_, it)| it));
    }
    (finder.blocks, mutants)
}

/// Code as it is named in a gap: on one line, and not too long.
fn quoted(text: &str) -> String {
    code(&headline(&Vec::from_iter(text.split_whitespace()).join(" "), 60))
}

impl Finder<'_> {
    fn block(&self) -> Option<usize> {
        self.open.last().map(|(at, _)| *at)
    }

    /// So that a file which no test loads is one gap. It throws as early as the language allows.
    fn open_file(&mut self, root: Node) {
        let must_lead = |it: &Node| {
            it.kind() == "expression_statement" && it.children().all(|it| it.kind() == "string")
                || ["future_import_statement", "hash_bang_line"].contains(&it.kind())
        };
        let first = root.children().find(|it| !must_lead(it));
        let (Some(first), false) = (first, self.spelling.is_compiled) else { return };
        let mutant = Mutant {
            bytes: first.bytes().start..first.bytes().start,
            text: format!("{}\n", self.spelling.throw),
            lines: self.changed_code.iter().copied().collect(),
            what: "This whole file can throw".into(),
            block: None,
        };
        self.open.push((0, self.text.len()));
        self.blocks.push(Block { mutant, has_own_lines: false, is_file: true });
    }

    /// If `node` is the body of a function or of a branch.
    fn open_block(&mut self, node: Node) {
        let Some(parent) = node.parent() else { return };
        let is_field = |name| parent.field(name).is_some_and(|it| it.bytes() == node.bytes());
        let is_function = FUNCTIONS.contains(&parent.kind()) && is_field("body");
        let is_braced = matches!(node.kind(), "block" | "statement_block");
        let is_bare = parent.kind() == "if_statement" && is_field("consequence")
            || parent.kind() == "match_arm" && is_field("value");
        let is_case = matches!(
            node.kind(),
            "switch_case" | "switch_default" | "expression_case" | "default_case" | "type_case"
        );
        let is_plain = [
            "class_definition",
            "with_statement",
            "try_statement",
            "const_item",
            "unsafe_block",
            "match_statement",
        ]
        .contains(&parent.kind());
        if !(is_function || is_bare || is_case || is_braced && !is_plain) {
            return;
        }
        let (throw, inside) = (self.spelling.throw, statements(node));
        let name = parent.text_of("name");
        let what = if is_function && !name.is_empty() {
            format!("The function {}", code(name))
        } else if is_function {
            "This function".into()
        } else {
            "This branch".to_owned()
        };
        let is_method = || {
            parent
                .ancestors()
                .take(3)
                .any(|it| it.kind().starts_with("class_") || it.kind() == "trait_item")
        };
        let is_blank = |it: &Node| {
            ["pass", "...", "return", "returnNone", "return;"].contains(&&*it.squeezed())
                || it.text().contains("NotImplemented")
        };
        if inside.iter().all(|it| is_idle(*it)) && !inside.is_empty()
            || inside.iter().all(is_blank)
                && (!is_function || is_method() || parent.text().contains("..."))
        {
            return;
        }
        let at = |byte: usize| byte..byte;
        let (bytes, text, does) = match (inside.first(), inside.last()) {
            // A test that expects it to throw would not notice a second throw.
            (_, Some(last)) if is_throw(*last) && !self.spelling.is_compiled => {
                (last.bytes(), self.spelling.no_statement.to_owned(), "stop throwing")
            }
            (_, Some(last)) if is_throw(*last) => {
                (at(last.bytes().start), self.spelling.abort.to_owned(), "end the program")
            }
            _ if is_case => {
                let colon = node
                    .tokens()
                    .find(|it| it.kind() == ":")
                    .map_or(node.bytes().end, |it| it.bytes().end);
                (at(colon), throw.to_owned(), "throw")
            }
            _ if node.text().starts_with('{') && is_braced => {
                (at(node.bytes().start + 1), throw.to_owned(), "throw")
            }
            (Some(first), _) if is_braced => {
                let before =
                    self.text[..first.bytes().start].rsplit('\n').next().unwrap_or_default();
                let joint =
                    if before.trim().is_empty() { format!("\n{before}") } else { "; ".into() };
                (at(first.bytes().start), format!("{throw}{joint}"), "throw")
            }
            _ if parent.kind() == "arrow_function" => {
                (node.bytes(), format!("{{ {throw} return {}; }}", node.text()), "throw")
            }
            _ => (node.bytes(), format!("{{ {throw} {} }}", node.text()), "throw"),
        };
        let first_line = if is_function { parent.line() } else { node.line() };
        let lines = self.changed_code.range(first_line..=node.last_line()).copied().collect();
        let mutant =
            Mutant { bytes, text, lines, what: format!("{what} can {does}"), block: self.block() };
        self.open.push((self.blocks.len(), node.bytes().end));
        self.blocks.push(Block {
            mutant,
            has_own_lines: is_function && inside.is_empty(),
            is_file: false,
        });
        if let (true, Some(stub)) = (is_function && inside.iter().all(is_blank), inside.last()) {
            self.add(Rank::Value, *stub, "return 'mutant'", format!("{what} can return anything"));
        }
    }

    fn note_line(&mut self, node: Node) {
        if node.children().next().is_none()
            && self.changed.contains(&node.line())
            && let Some(at) = self.block()
        {
            // Imports and declarations need no test.
            self.blocks[at].has_own_lines = !self.blocks[at].is_file;
        }
    }

    fn add(&mut self, rank: Rank, node: Node, text: impl Into<String>, what: String) {
        self.add_for(node, rank, node, text.into(), what);
    }

    /// The mutant replaces `node`, and speaks for the line of `part`.
    fn add_for(&mut self, part: Node, rank: Rank, node: Node, text: String, what: String) {
        let Some(line) = self.changed.range(part.line()..=part.last_line()).next().copied() else {
            return;
        };
        let (bytes, block) = (node.bytes(), self.block());
        let mutant = Mutant { bytes, text, lines: vec![line], what, block };
        self.by_line.entry(line).or_default().push((rank, mutant));
    }

    fn replace(&mut self, rank: Rank, node: Node, text: &str) {
        self.add(rank, node, text, format!("{} can become {}", quoted(node.text()), quoted(text)));
    }

    fn mutate(&mut self, node: Node) {
        let parent = node.parent();
        let around = parent.map_or("", Node::kind);
        let in_call = matches!(
            around,
            "argument_list" | "arguments" | "keyword_argument" | "default_parameter"
        );
        match node.kind() {
            "comparison_operator"
            | "binary_operator"
            | "boolean_operator"
            | "binary_expression"
            | "augmented_assignment"
            | "augmented_assignment_expression"
            | "compound_assignment_expr"
            | "assignment_statement"
            | "range_expression" => self.swap_operator(node),
            "integer" | "float" | "number" | "integer_literal" | "float_literal"
            | "int_literal"
                if !in_call =>
            {
                self.raise_number(node)
            }
            "true" | "false" | "boolean_literal"
                if !in_call && !LOOPS.contains(&around) && around != "parenthesized_expression" =>
            {
                let opposites =
                    [("true", "false"), ("false", "true"), ("True", "False"), ("False", "True")];
                opposites
                    .iter()
                    .filter(|(from, _)| *from == node.text())
                    .for_each(|(_, to)| self.replace(Rank::Value, node, to));
            }
            "string" | "string_literal" | "interpreted_string_literal" | "template_string"
                if node.text().len() > 2 =>
            {
                let is_value = around == "return_statement"
                    || around == "match_arm"
                    || around == "block"
                    || CONTAINERS.contains(&around);
                let is_key = parent
                    .and_then(|it| it.field("key"))
                    .is_some_and(|it| it.bytes() == node.bytes());
                if is_value && !is_key && !node.text().starts_with('b') {
                    self.replace(
                        if CONTAINERS.contains(&around) { Rank::Nothing } else { Rank::Value },
                        node,
                        "\"mutant\"",
                    );
                }
            }
            "expression_statement" => self.delete(node),
            _ => {}
        }
        for slip in slips::of(node) {
            match slip {
                Slip::Becomes(part, text) => self.replace(Rank::Logic, part, &text),
                Slip::Loses(part, text) => {
                    let what = format!("{} can be left out", quoted(part.text()));
                    self.add_for(part, Rank::Logic, node, text, what);
                }
            }
        }
        // A number has a mutant of its own, which no test notices either if none gets there.
        let is_number = |it: &Node| it.text().parse::<f64>().is_ok();
        for value in branches(node).into_iter().flatten().filter(|it| !is_number(it)) {
            let what = format!("The branch {} can throw", quoted(value.text()));
            self.add(Rank::Logic, value, self.spelling.throwing_value, what);
        }
        if CHOICES.contains(&node.kind()) || LOOPS.contains(&node.kind()) {
            self.negate(node);
        }
        self.give_nothing(node);
    }

    fn swap_operator(&mut self, node: Node) {
        let Some(sign) = node.signs().next() else { return };
        let (left, right) = (node.children().next(), node.children().last());
        let [left, right] = [left, right].map(|it| it.map(Node::squeezed).unwrap_or_default());
        let is_text = [&left, &right]
            .iter()
            .any(|it| it.trim_start_matches(['f', 'r']).starts_with(['"', '\'', '`', '&', '[']));
        let (rank, other) = match sign.text() {
            "<" | "<=" | ">" | ">=" if spared::has_no_boundary(node, &left, &right) => return,
            "<" => (Rank::Boundary, "<="),
            "<=" => (Rank::Boundary, "<"),
            ">" => (Rank::Boundary, ">="),
            ">=" => (Rank::Boundary, ">"),
            "..=" => (Rank::Boundary, ".."),
            "==" => (Rank::Nothing, "!="),
            "===" => (Rank::Nothing, "!=="),
            "!=" => (Rank::Nothing, "=="),
            "!==" => (Rank::Nothing, "==="),
            _ if is_text => return,
            "+" => (Rank::Arithmetic, "-"),
            "-" => (Rank::Arithmetic, "+"),
            "*" => (Rank::Arithmetic, "/"),
            "/" | "//" | "%" => (Rank::Arithmetic, "*"),
            "+=" if self.spelling.is_compiled => (Rank::Arithmetic, "-="),
            "-=" if self.spelling.is_compiled => (Rank::Arithmetic, "+="),
            _ => return,
        };
        self.replace(rank, sign, other);
    }

    fn raise_number(&mut self, node: Node) {
        let line = self.text[..node.bytes().start].rsplit('\n').next().unwrap_or_default();
        let digits = node.text().replace('_', "");
        let raised = match (digits.parse::<u32>(), digits.parse::<f64>()) {
            _ if spared::is_no_amount(node, line) => return,
            (Ok(whole), _) => (u64::from(whole) + 1).to_string(),
            (_, Ok(fraction)) if digits.contains('.') => format!("{:?}", fraction + 1.0),
            _ => return,
        };
        self.replace(Rank::Value, node, &raised);
    }

    fn delete(&mut self, statement: Node) {
        let Some(inner) = statement.children().next() else { return };
        let stores =
            inner.kind().contains("assignment") && inner.kind() != "assignment_statement" && {
                let is_local = inner
                    .field("left")
                    .is_some_and(|it| it.kind() == "identifier" || it.kind().contains("pattern"));
                !is_local || inner.kind() != "assignment"
            };
        let acts = CALLS.contains(&inner.kind())
            || ["await", "await_expression", "try_expression", "update_expression", "yield"]
                .contains(&inner.kind());
        if (stores || acts) && !is_throw(statement) && !callee(inner).starts_with("super") {
            self.add(
                Rank::Deletion,
                statement,
                self.spelling.no_statement,
                format!("{} can be deleted", quoted(statement.text())),
            );
        }
    }

    fn negate(&mut self, choice: Node) {
        let condition = match choice.kind() {
            "conditional_expression" => choice.children().nth(1),
            _ => choice.field("condition"),
        };
        let Some(condition) = condition.filter(|it| !it.kind().starts_with("let_")) else { return };
        let text = self.spelling.negation.replace('_', condition.text());
        let has_boundary = condition
            .tokens()
            .any(|it| ["<", "<=", ">", ">=", "and", "or", "&&", "||"].contains(&it.text()));
        let rank = if has_boundary { Rank::Nothing } else { Rank::Negation };
        self.add(
            rank,
            condition,
            text,
            format!("The condition {} can be turned round", quoted(condition.text())),
        );
    }

    /// In place of a value that is returned, or that a call gave.
    fn give_nothing(&mut self, node: Node) {
        let (Some(nothing), Some(parent)) = (self.spelling.nothing, node.parent()) else { return };
        let is_field = |name| parent.field(name).is_some_and(|it| it.bytes() == node.bytes());
        let is_tail = || {
            let function = parent.parent().filter(|it| it.field("return_type").is_some());
            function.is_some()
                && parent.children().last().is_some_and(|it| it.bytes() == node.bytes())
        };
        let is_wanted = match parent.kind() {
            "return_statement" | "return_expression" => true,
            "arrow_function" => is_field("body") && node.kind() != "statement_block",
            "assignment" => is_field("right") && CALLS.contains(&node.kind()),
            "variable_declarator" => is_field("value") && CALLS.contains(&node.kind()),
            "block" => self.spelling.is_compiled && CALLS.contains(&node.kind()) && is_tail(),
            _ => false,
        };
        let is_nothing = ["None", "null", "undefined", "Ok(())"].contains(&node.text())
            || node.text().ends_with("::new()");
        if is_wanted && !is_nothing {
            self.replace(Rank::Nothing, node, nothing);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::plan::Plan;
    use super::*;

    /// What each mutant does, of a file that is all new. Each must be well formed.
    fn mutants(path: &str, text: &str) -> Vec<String> {
        let source = Source::parse(path, text).unwrap();
        let (blocks, mutants) = find(&source, &(1..=text.lines().count()).collect());
        let plan = Plan { path: path.into(), text: text.into(), ..Plan::default() };
        let all = blocks.iter().map(|block| &block.mutant).chain(&mutants);
        all.inspect(|it| assert!(plan.text_with(it).is_some(), "{it:?}"))
            .filter(|it| !it.what.contains("whole file"))
            .map(|it| it.what.replace('`', ""))
            .collect()
    }

    #[test]
    fn each_language_has_its_branches_and_its_boundary() {
        for (path, text) in [
            (
                "a.py",
                "def fee(total):\n    '''Doc.'''\n    if total >= 50: return 0\n    return 5\n",
            ),
            ("a.js", "function fee(total) { if (total >= 50) return 0;\n return 5; }"),
            (
                "a.ts",
                "function fee(total: number): number {\n if (total >= 50) {\n return 0; }\n return 5; }",
            ),
            (
                "a.rs",
                "fn fee(total: u32) -> u32 {\n if total >= 50 {\n return 0; }\n 5 }\n#[test] fn t() { assert!(1 < 2); let _ = 3; }",
            ),
            (
                "a.go",
                "package a\nfunc fee(total int) int {\n if total >= 50 {\n return 0 }\n return 5 }",
            ),
        ] {
            let expected = [
                "The function fee can throw",
                "This branch can throw",
                ">= can become >",
                "0 can become 1",
                "5 can become 6",
            ];
            assert_eq!(mutants(path, text), expected, "{path}");
        }
    }

    #[test]
    fn noise_and_what_cannot_be_told_apart_have_none() {
        let text = "import logging\n__all__ = ['a']\nTIMEOUT = 30\nlogger.info('%d', 1 + 2)\nif TYPE_CHECKING:\n    x = 1\n\
                    class A:\n    def hook(self):\n        pass\nif __name__ == '__main__':\n    main()\n";
        assert_eq!(mutants("a.py", text), [""; 0]);
        let text = "const k = Symbol('k'), d = {writable: false}, none = -1;\n";
        assert_eq!(mutants("a.js", text), [""; 0]);
        let counting = mutants("a.js", "for (let i = 0; i < a.length; i++) f(a[i]);");
        assert!(!counting.iter().any(|it| it.starts_with('<')), "{counting:?}");
        for clamp in [
            "if x > top:\n    x = top\n",
            "y = a if a < b else b\n",
            "if x < 0:\n    x = -x\n",
            "if w > 5:\n    f(w - 5)\n",
        ] {
            assert!(!mutants("a.py", clamp).iter().any(|it| it.starts_with(['<', '>'])), "{clamp}");
        }
    }

    #[test]
    fn slips_are_tried_and_their_look_alikes_are_not() {
        for (path, text, expected) in [
            (
                "a.py",
                "x = a and b or c\n",
                &["c can be left out", "b can be left out", "a can be left out"][..],
            ),
            (
                "a.py",
                "x = a if b else c\n",
                &[
                    "The branch a can throw",
                    "The branch c can throw",
                    "The condition b can be turned round",
                ],
            ),
            (
                "a.js",
                "const x = b ? 1\n  : f(\nc);",
                &[
                    "1 can become 2",
                    "The condition b can be turned round",
                    "The branch f( c) can throw",
                ],
            ),
            ("a.py", "x = y[f(a, key=k, mode='r', timeout=t)]\n", &["key=k can be left out"]),
            ("a.js", "const x = y[f(a, b) + g(a, 10)];", &["b can be left out", "+ can become -"]),
            ("a.py", "x = y[a in (b, c)]\n", &["c can be left out"]),
            ("a.js", "const x = /a/gu;", &["/a/gu can become /a/u"]),
            (
                "a.js",
                "const x = a !== null && typeof a === 'string';",
                &["typeof a === 'string' can be left out"],
            ),
            ("a.py", "x = y[f(*a, **k)]\n", &["*a can become *()", "**k can become **{}"]),
            ("a.py", "x = y[max(a, b)]\n", &["max can become min"]),
            ("a.js", "const x = /^a+$/;", &["/^a+$/ can become /^a+/"]),
            ("a.js", "const x = y[Promise.all(a)], z = /a\\$/;", &[]),
        ] {
            assert_eq!(mutants(path, text), expected, "{text}");
        }
    }

    #[test]
    fn a_stub_and_a_refusal_have_mutants_that_a_test_can_notice() {
        assert_eq!(
            mutants("a.py", "def fee():\n    pass\n"),
            ["The function fee can throw", "The function fee can return anything"]
        );
        assert_eq!(
            mutants("a.js", "const no = () => {\n throw new Error('a' + 1);\n};")[0],
            "This function can stop throwing"
        );
    }
}
