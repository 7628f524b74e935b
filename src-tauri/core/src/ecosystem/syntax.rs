//! Source files as trees, in the languages that have a [`Grammar`].

use std::ops::Range;

use tree_sitter::{Language, Parser, Tree};

pub struct Grammar {
    /// Shared by the grammars whose tests one runner runs.
    pub family: &'static str,
    pub extensions: &'static [&'static str],
    pub language: fn() -> Language,
    /// The name of the test that a node defines.
    pub test_name: fn(Node<'_>) -> Option<&str>,
    /// Whether a node among the product's code is there only for its tests.
    pub is_for_tests: fn(Node) -> bool,
    pub spelling: Spelling,
}

/// How the language says what a mutant needs to.
pub struct Spelling {
    /// A statement that throws, and that leaves the code behind it reachable.
    pub throw: &'static str,
    /// One that ends the process, for a block that throws already and cannot do without.
    pub abort: &'static str,
    /// An expression that throws, where a conditional one has no blocks.
    pub throwing_value: &'static str,
    pub no_statement: &'static str,
    /// With `_` for the condition.
    pub negation: &'static str,
    /// A value that fits many places.
    pub nothing: Option<&'static str>,
    pub is_compiled: bool,
}

pub struct Source<'a> {
    pub grammar: &'static Grammar,
    pub text: &'a str,
    tree: Tree,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a str,
}

pub fn grammar_of(path: &str) -> Option<&'static Grammar> {
    let (_, extension) = path.rsplit_once('.')?;
    super::all(|it| it.grammars).find(|it| it.extensions.contains(&extension))
}

impl<'a> Source<'a> {
    /// `None` for a language that has no grammar.
    pub fn parse(path: &str, text: &'a str) -> Option<Self> {
        let grammar = grammar_of(path)?;
        let mut parser = Parser::new();
        parser.set_language(&(grammar.language)()).ok()?;
        Some(Self { grammar, text, tree: parser.parse(text, None)? })
    }

    pub fn root(&self) -> Node<'_> {
        Node { node: self.tree.root_node(), source: self.text }
    }

    pub fn has_error(&self) -> bool {
        self.tree.root_node().has_error()
    }

    /// The same for two texts that differ only in their comments and their layout.
    pub fn meaning(&self) -> String {
        let is_silent = |node: Node| node.is_comment() || node.is_docstring();
        let is_leaf = |node: Node| node.node.child_count() == 0 || node.kind().contains("string");
        let word = |node: Node| match node.kind() {
            "," | ";" => String::new(),
            _ if is_leaf(node) => format!("{} ", node.text().replace('\'', "\"")),
            // In Python, only the layout says where a block ends.
            "block" => {
                format!("block of {} ", node.children().filter(|it| !is_silent(*it)).count())
            }
            _ => String::new(),
        };
        let below = self.root().walk(|it| !is_silent(it) && !is_leaf(it)).skip(1);
        below.filter(|it| !is_silent(*it)).map(word).collect()
    }

    /// The outermost nodes that are tests, or there for them, in a file of the product's code.
    pub fn test_code(&self) -> impl Iterator<Item = Node<'_>> {
        // A product's own function may well be called `test_connection`.
        let is_test = |node: Node| {
            let is_named_so = (self.grammar.test_name)(node).is_some();
            is_named_so && (node.kind() != "function_definition" || node.text().contains("assert"))
                || node.is_named() && (self.grammar.is_for_tests)(node)
        };
        self.root().walk(move |node| !is_test(node)).filter(move |node| is_test(*node))
    }
}

impl<'a> Node<'a> {
    fn beside(self, node: tree_sitter::Node<'a>) -> Self {
        Self { node, ..self }
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn is_named(self) -> bool {
        self.node.is_named()
    }

    pub fn is_comment(self) -> bool {
        self.kind().ends_with("comment")
    }

    pub fn is_docstring(self) -> bool {
        self.kind() == "expression_statement"
            && self.children().all(|it| it.kind() == "string")
            && self.text().get(1..5) != Some("use ")
    }

    pub fn last_line(self) -> usize {
        let end = self.node.end_position();
        (end.row + usize::from(end.column > 0)).max(self.line())
    }

    /// Its own operators and punctuation.
    pub fn signs(self) -> impl Iterator<Item = Self> {
        let all = Vec::from_iter(self.node.children(&mut self.node.walk()));
        all.into_iter().filter(|it| !it.is_named()).map(move |it| self.beside(it))
    }

    pub fn bytes(self) -> Range<usize> {
        self.node.byte_range()
    }

    /// Counted from 1.
    pub fn line(self) -> usize {
        self.node.start_position().row + 1
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.bytes()).unwrap_or_default()
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|it| self.beside(it))
    }

    /// Empty if it has no such field.
    pub fn text_of(self, field: &str) -> &'a str {
        self.field(field).map_or("", Self::text)
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|it| self.beside(it))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |it| it.parent())
    }

    /// Those that are neither punctuation nor comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let all = Vec::from_iter(self.node.named_children(&mut self.node.walk()));
        all.into_iter().map(move |it| self.beside(it)).filter(|it| !it.is_comment())
    }

    /// The attributes that stand before an item of Rust.
    pub fn attributes(self) -> impl Iterator<Item = Self> {
        let is_item = self.kind().ends_with("_item") && self.kind() != "attribute_item";
        let first = if is_item { self.node.prev_named_sibling() } else { None };
        let before = std::iter::successors(first, |it| it.prev_named_sibling())
            .map(move |it| self.beside(it));
        before.filter(|it| !it.is_comment()).take_while(|it| it.kind() == "attribute_item")
    }

    /// It and all below it, in the order of the text, except below a node that is not to be entered.
    pub fn walk(self, enters: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let (mut cursor, mut is_over) = (self.node.walk(), false);
        std::iter::from_fn(move || {
            if is_over {
                return None;
            }
            let node = self.beside(cursor.node());
            if !(enters(node) && cursor.goto_first_child()) {
                while !is_over && !cursor.goto_next_sibling() {
                    is_over = !cursor.goto_parent();
                }
            }
            Some(node)
        })
    }

    /// Its words and signs, without comments and commas, which say nothing of what it does.
    pub fn tokens(self) -> impl Iterator<Item = Self> {
        let has_parts = |it: Self| {
            it.node.child_count() > 0 && !it.is_comment() && !it.kind().contains("string")
        };
        self.walk(has_parts)
            .filter(move |it| !has_parts(*it) && !it.is_comment() && it.kind() != ",")
    }

    /// Its tokens as one text, which formatting does not change.
    pub fn squeezed(self) -> String {
        self.tokens().flat_map(|it| it.text().split_whitespace()).collect()
    }
}
