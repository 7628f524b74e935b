//! The mutants of changed lines, found in the syntax tree.
//!
//! A mutant that cannot change what the program does would be a false alarm, so several that are
//! usual elsewhere are left out: those in logging and messages, and a boundary at which both
//! sides give the same.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::ecosystem::syntax::{Node, Source, Spelling};
use crate::model::text::{code, headline};

const MUTANTS_PER_LINE: usize = 3;
#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "function_definition", "function_declaration", "function_expression", "generator_function_declaration", "generator_function",
    "arrow_function", "method_definition", "function_item", "closure_expression", "method_declaration", "func_literal",
];
const CHOICES: [&str; 5] = [
    "if_statement",
    "elif_clause",
    "if_expression",
    "ternary_expression",
    "conditional_expression",
];
const LOOPS: [&str; 2] = ["while_statement", "while_expression"];
const CALLS: [&str; 4] = ["call", "call_expression", "new_expression", "macro_invocation"];
const THROWS: [&str; 2] = ["raise_statement", "throw_statement"];
const CONTAINERS: [&str; 7] =
    ["list", "tuple", "set", "pair", "array", "array_expression", "tuple_expression"];
/// Nodes that only declare, or speak of types.
#[rustfmt::skip]
const DECLARATIONS: &[&str] = &[
    "decorator", "attribute_item", "inner_attribute_item", "type", "type_annotation", "type_arguments", "type_alias_declaration",
    "interface_declaration", "ambient_declaration", "array_type", "import_statement", "import_from_statement", "use_declaration",
    "import_declaration", "assert_statement", "defer_statement", "enum_item", "enum_declaration", "macro_definition",
];
/// Parts of the name of what is called for its noise, its speed or its tidiness.
#[rustfmt::skip]
const IDLE_CALLS: &[&str] = &[
    "log", "logger", "logging", "tracing", "trace", "debug", "warn", "warnings", "dbg", "eprint", "eprintln", "metrics", "sleep",
    "reserve", "capacity", "shrink", "close", "flush", "drop", "unref", "assert", "unreachable", "require", "typevar", "getlogger",
];
/// Parts of the name of a number that only tunes.
const TUNING: [&str; 8] =
    ["timeout", "delay", "interval", "capacity", "buf", "cache", "version", "chunk"];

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

/// The body of a function or of a branch. Its mutant makes it throw.
#[derive(Debug)]
pub struct Block {
    pub mutant: Mutant,
    /// It has changed lines that lie in no block within it.
    pub has_own_lines: bool,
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
    let mut finder = Finder {
        spelling: &source.grammar.spelling,
        text: source.text,
        changed,
        blocks: Vec::new(),
        open: Vec::new(),
        by_line: BTreeMap::new(),
    };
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

pub fn is_in_a_function(source: &Source, byte: usize) -> bool {
    let holds = |node: Node| node.bytes().start < byte && byte < node.bytes().end;
    source.root().walk(holds).any(|node| holds(node) && FUNCTIONS.contains(&node.kind()))
}

/// Whether removed lines refused something. Other removals are mostly of what had become needless.
pub fn is_a_guard(removed: &str) -> bool {
    removed.trim_start().starts_with("if")
        && ["raise ", "throw ", "return ", "panic"].iter().any(|it| removed.contains(it))
}

fn callee(node: Node<'_>) -> &str {
    ["function", "constructor", "macro"]
        .iter()
        .map(|it| node.text_of(it))
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

fn is_throw(node: Node) -> bool {
    let is_panic = |it: Node| matches!(callee(it), "panic" | "todo" | "unimplemented" | "bail");
    THROWS.contains(&node.kind())
        || is_panic(node)
        || node.kind() == "expression_statement" && node.children().any(is_panic)
}

fn is_idle(node: Node) -> bool {
    let kind = node.kind();
    if CALLS.contains(&kind) {
        let name = callee(node).to_lowercase();
        // In a chain of calls, the earlier ones may matter.
        let name =
            if name.contains('(') { name.rsplit('.').next().unwrap_or_default() } else { &name };
        let is_maths = name.starts_with("math") || name.starts_with("np.");
        return name.starts_with("console.") && name != "console.log"
            || !is_maths && name.split(['.', ':', '_']).any(|it| IDLE_CALLS.contains(&it));
    }
    if kind == "expression_statement" {
        return node.children().all(|it| is_idle(it) || it.kind() == "string");
    }
    if CHOICES.contains(&kind) && node.field("alternative").is_none() {
        let (condition, then) = (node.text_of("condition"), node.field("consequence"));
        let inside = Vec::from_iter(then.into_iter().flat_map(statements));
        let passes_on = condition == "err != nil"
            && node.field("initializer").is_none()
            && inside.len() == 1
            && inside[0].text().contains("err");
        let is_entry = condition.contains("__main__") && inside.len() == 1;
        return condition.ends_with("TYPE_CHECKING")
            || passes_on
            || is_entry
            || !inside.is_empty() && inside.into_iter().all(is_idle);
    }
    let is_dunder = kind == "assignment" && node.text_of("left").starts_with("__");
    node.is_comment() || is_dunder || DECLARATIONS.contains(&kind)
}

/// Those of a block, or the one that stands in the place of a block.
fn statements(body: Node<'_>) -> Vec<Node<'_>> {
    match body.kind() {
        "block" | "statement_block" | "statement_list" => {
            let lists = body.children().flat_map(|it| {
                if it.kind() == "statement_list" { statements(it) } else { vec![it] }
            });
            lists.filter(|it| !it.is_docstring()).collect()
        }
        _ => vec![body],
    }
}

/// Whether the two sides of a comparison give the same where they meet, as in `min` and `abs`.
fn is_continuous(comparison: Node, left: &str, right: &str) -> bool {
    let Some(choice) = comparison.ancestors().take(3).find(|it| CHOICES.contains(&it.kind()))
    else {
        return false;
    };
    let branches = match choice.kind() {
        "conditional_expression" => vec![choice.children().next(), choice.children().last()],
        _ => vec![choice.field("consequence"), choice.field("alternative")],
    };
    branches.into_iter().flatten().map(Node::squeezed).any(|branch| {
        let value = branch
            .trim_start_matches("else")
            .trim_matches(['{', '}', ';', ':'])
            .trim_start_matches("return");
        let is_either = |text: &str| text == left || text == right;
        let assigns =
            value.split_once('=').is_some_and(|(to, from)| is_either(to) && is_either(from));
        let vanishes = [format!("{left}-{right}"), format!("{right}-{left}")]
            .iter()
            .any(|it| value.contains(it));
        let adds_zero = right == "0"
            && ["-", "+=", "*"].iter().any(|sign| value.contains(&format!("{sign}{left}")));
        is_either(value) || assigns || vanishes || adds_zero
    })
}

impl Finder<'_> {
    fn block(&self) -> Option<usize> {
        self.open.last().map(|(at, _)| *at)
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
        let is_code = |line: &usize| {
            self.text.lines().nth(line - 1).is_some_and(|it| it.contains(char::is_alphanumeric))
        };
        let lines =
            self.changed.range(first_line..=node.last_line()).copied().filter(is_code).collect();
        let mutant =
            Mutant { bytes, text, lines, what: format!("{what} can {does}"), block: self.block() };
        self.open.push((self.blocks.len(), node.bytes().end));
        self.blocks.push(Block { mutant, has_own_lines: is_function && inside.is_empty() });
        if let (true, Some(stub)) = (is_function && inside.iter().all(is_blank), inside.last()) {
            self.add(Rank::Value, *stub, "return 'mutant'", format!("{what} can return anything"));
        }
    }

    fn note_line(&mut self, node: Node) {
        if node.children().next().is_none()
            && self.changed.contains(&node.line())
            && let Some(at) = self.block()
        {
            self.blocks[at].has_own_lines = true;
        }
    }

    fn add(&mut self, rank: Rank, node: Node, text: impl Into<String>, what: String) {
        let Some(line) = self.changed.range(node.line()..=node.last_line()).next().copied() else {
            return;
        };
        let mutant = Mutant {
            bytes: node.bytes(),
            text: text.into(),
            lines: vec![line],
            what,
            block: self.block(),
        };
        self.by_line.entry(line).or_default().push((rank, mutant));
    }

    fn replace(&mut self, rank: Rank, node: Node, text: &str) {
        let [from, to] = [node.text(), text].map(|it| code(&headline(it, 60)));
        self.add(rank, node, text, format!("{from} can become {to}"));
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
        for (part, text) in super::slips::of(node) {
            self.replace(Rank::Logic, part, &text);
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
            "<" | "<=" | ">" | ">=" if is_continuous(node, &left, &right) => return,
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
        let Some(parent) = node.parent() else { return };
        // A boundary has a mutant of its own, or is one that nothing can tell from its neighbour.
        let is_boundary = parent.signs().any(|it| ["<", "<=", ">", ">="].contains(&it.text()));
        let line =
            self.text[..node.bytes().start].rsplit('\n').next().unwrap_or_default().to_lowercase();
        let digits = node.text().replace('_', "");
        let raised = match (digits.parse::<u32>(), digits.parse::<f64>()) {
            _ if is_boundary
                || parent.kind() == "field_expression"
                || TUNING.iter().any(|it| line.contains(it)) =>
            {
                return;
            }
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
                format!("{} can be deleted", code(&headline(statement.text(), 60))),
            );
        }
    }

    fn negate(&mut self, choice: Node) {
        let condition = if choice.kind() == "conditional_expression" {
            choice.children().nth(1)
        } else {
            choice.field("condition")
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
            format!("The condition {} can be turned round", code(&headline(condition.text(), 60))),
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
                &[
                    "a and b or c can become a and b",
                    "a and b can become a",
                    "a and b can become b",
                ][..],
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
