//! What the languages' syntax trees have in common.

use crate::ecosystem::syntax::{Node, Source};

#[rustfmt::skip]
pub const FUNCTIONS: &[&str] = &[
    "function_definition", "function_declaration", "function_expression", "generator_function_declaration", "generator_function",
    "arrow_function", "method_definition", "function_item", "closure_expression", "method_declaration", "func_literal",
];
pub const CHOICES: [&str; 5] = [
    "if_statement",
    "elif_clause",
    "if_expression",
    "ternary_expression",
    "conditional_expression",
];
pub const LOOPS: [&str; 2] = ["while_statement", "while_expression"];
pub const CALLS: [&str; 4] = ["call", "call_expression", "new_expression", "macro_invocation"];
const THROWS: [&str; 2] = ["raise_statement", "throw_statement"];

pub fn is_in_a_function(source: &Source, byte: usize) -> bool {
    let holds = |node: Node| node.bytes().start < byte && byte < node.bytes().end;
    source.root().walk(holds).any(|node| holds(node) && FUNCTIONS.contains(&node.kind()))
}

pub fn callee(node: Node<'_>) -> &str {
    ["function", "constructor", "macro"]
        .iter()
        .map(|it| node.text_of(it))
        .find(|it| !it.is_empty())
        .unwrap_or_default()
}

pub fn is_throw(node: Node) -> bool {
    let is_panic = |it: Node| matches!(callee(it), "panic" | "todo" | "unimplemented" | "bail");
    THROWS.contains(&node.kind())
        || is_panic(node)
        || node.kind() == "expression_statement" && node.children().any(is_panic)
}

/// Those of a block, or the one that stands in the place of a block.
pub fn statements(body: Node<'_>) -> Vec<Node<'_>> {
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

/// The two values of a conditional expression, which are branches with no block.
pub fn branches(node: Node<'_>) -> Option<[Node<'_>; 2]> {
    match node.kind() {
        "conditional_expression" => Some([node.children().next()?, node.children().last()?]),
        "ternary_expression" => Some([node.field("consequence")?, node.field("alternative")?]),
        _ => None,
    }
}
