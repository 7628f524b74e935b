//! Mutants that imitate a slip of the pen: half of a condition, a sister function, a looser pattern.

use crate::ecosystem::syntax::Node;

/// A function or method, and the one that it is easily taken for.
#[rustfmt::skip]
const SISTERS: [(&str, &str); 10] = [
    ("min", "max"), ("max", "min"), ("any", "all"), ("all", "any"), ("some", "every"), ("every", "some"),
    ("strip", "rstrip"), ("floor", "ceil"), ("ceil", "floor"), ("fullmatch", "match"),
];

/// Each is a node within `node`, and what it becomes.
pub fn of(node: Node<'_>) -> Vec<(Node<'_>, String)> {
    let becomes = |text: &str| vec![(node, text.to_owned())];
    match node.kind() {
        "list_splat" => becomes("*()"),
        "dictionary_splat" => becomes("**{}"),
        "spread_element" => becomes("...[]"),
        "boolean_operator" | "binary_expression" => halves(node),
        "call" | "call_expression" => Vec::from_iter(sister(node)),
        "regex" => Vec::from_iter(looser(node.text()).map(|text| (node, text))),
        "string" if node.text().starts_with('r') => {
            Vec::from_iter(looser(node.text()).map(|text| (node, text)))
        }
        _ => Vec::new(),
    }
}

/// Each side of an `and` or an `or` must matter to some test.
fn halves(node: Node<'_>) -> Vec<(Node<'_>, String)> {
    if !node.signs().any(|sign| ["and", "or", "&&", "||"].contains(&sign.text())) {
        return Vec::new();
    }
    let sides = ["left", "right"].into_iter().filter_map(|side| node.field(side));
    // What is left out has to be one term. A longer chain is taken apart further in.
    let sides = Vec::from_iter(sides);
    let is_chain = |side: &Node| side.kind() == node.kind() && !halves(*side).is_empty();
    let kept = if sides.first().is_some_and(is_chain) { &sides[..1] } else { &sides[..] };
    kept.iter().map(|side| (node, side.text().to_owned())).collect()
}

fn sister(call: Node<'_>) -> Option<(Node<'_>, String)> {
    let callee = call.field("function")?;
    let name = ["attribute", "property", "field"].iter().find_map(|it| callee.field(it));
    let name = name.unwrap_or(callee);
    let (_, other) = SISTERS.iter().find(|(one, _)| *one == name.text())?;
    // `Promise.all` and a query's `all()` have no such sister.
    let has_arguments = call.field("arguments")?.children().next().is_some();
    let is_other = callee.text().starts_with("Promise.") || *other == "any" && !has_arguments;
    (!is_other).then(|| (name, other.to_string()))
}

/// `literal` with an open count closed, or else without the anchor at its end.
fn looser(literal: &str) -> Option<String> {
    if literal.contains(",}") {
        return Some(literal.replacen(",}", "}", 1));
    }
    let (before, after) = literal.rsplit_once('$')?;
    let is_anchor = after.starts_with(['/', '"', '\'']) && !before.ends_with(['\\', '*']);
    is_anchor.then(|| format!("{before}{after}"))
}
