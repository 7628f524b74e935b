//! Mutants that imitate a slip of the pen: a part that is forgotten, a sister function, a looser pattern.

use super::spared;
use crate::ecosystem::syntax::Node;

/// A function or method, and the one that it is easily taken for.
#[rustfmt::skip]
const SISTERS: [(&str, &str); 10] = [
    ("min", "max"), ("max", "min"), ("any", "all"), ("all", "any"), ("some", "every"), ("every", "some"),
    ("strip", "rstrip"), ("floor", "ceil"), ("ceil", "floor"), ("fullmatch", "match"),
];

pub enum Slip<'a> {
    /// A part of the node, and what that becomes.
    Becomes(Node<'a>, String),
    /// A part of the node, and the node without it.
    Loses(Node<'a>, String),
}

pub fn of(node: Node<'_>) -> Vec<Slip<'_>> {
    let becomes = |text: Option<String>| Vec::from_iter(text.map(|it| Slip::Becomes(node, it)));
    match node.kind() {
        "list_splat" => becomes(Some("*()".into())),
        "dictionary_splat" => becomes(Some("**{}".into())),
        "spread_element" => becomes(Some("...[]".into())),
        "boolean_operator" | "binary_expression" => halves(node),
        "call" | "call_expression" => Vec::from_iter(sister(node)),
        "argument_list" | "arguments" => {
            Vec::from_iter(passed_on(node).and_then(|it| without(node, it)))
        }
        "tuple" | "list" | "set" if is_a_choice(node) => {
            Vec::from_iter(node.children().last().and_then(|last| without(node, last)))
        }
        "regex" => becomes(looser(node.text()).or_else(|| only_once(node))),
        "string" if node.text().starts_with('r') => becomes(looser(node.text())),
        _ => Vec::new(),
    }
}

fn is_chain(node: Node) -> bool {
    node.signs().any(|sign| ["and", "or", "&&", "||"].contains(&sign.text()))
}

/// Each side of an `and` or an `or` must matter to some test.
fn halves(node: Node<'_>) -> Vec<Slip<'_>> {
    let (Some(left), Some(right), true) = (node.field("left"), node.field("right"), is_chain(node))
    else {
        return Vec::new();
    };
    // What is left out has to be one term. A longer chain is taken apart further in.
    let keeps_left = is_chain(left) || spared::is_implied(left, right);
    let slips =
        [(right, left), (left, right)].map(|(lost, kept)| Slip::Loses(lost, kept.text().into()));
    slips.into_iter().take(if keeps_left { 1 } else { 2 }).collect()
}

/// The last argument that hands a variable on, where a call runs without it too.
fn passed_on(arguments: Node<'_>) -> Option<Node<'_>> {
    let is_variable = |it: Node| {
        ["identifier", "attribute", "member_expression"].contains(&it.kind())
            && !it.text().starts_with(char::is_uppercase)
            && !spared::is_tuning(it.text())
    };
    let is_named = |it: &Node| {
        it.kind() == "keyword_argument"
            && it.field("value").is_some_and(is_variable)
            && !spared::is_tuning(it.text())
    };
    let is_loose = arguments.ancestors().last().is_some_and(|root| root.kind() == "program");
    let last = arguments.children().last().filter(|it| is_loose && is_variable(*it));
    last.or_else(|| arguments.children().filter(is_named).last())
}

/// Whether a list says what is accepted, as after `in` and `except`.
fn is_a_choice(list: Node) -> bool {
    list.ancestors().next().is_some_and(|parent| match parent.kind() {
        "comparison_operator" => parent.signs().any(|it| it.text().ends_with("in")),
        "argument_list" => parent.parent().is_some_and(|it| it.text_of("function") == "isinstance"),
        "as_pattern" => parent.parent().is_some_and(|it| it.kind() == "except_clause"),
        kind => kind == "except_clause",
    })
}

/// `None` for the first of the items.
fn without<'a>(list: Node<'a>, item: Node<'a>) -> Option<Slip<'a>> {
    let before = list.children().take_while(|it| it.bytes() != item.bytes()).last()?;
    let [from, to] = [before, item].map(|it| it.bytes().end - list.bytes().start);
    let rest = &list.text()[to..];
    // The comma keeps a tuple of one a tuple.
    let comma = if rest.trim_start().starts_with(',') { "" } else { "," };
    Some(Slip::Loses(item, format!("{}{comma}{rest}", &list.text()[..from])))
}

fn sister(call: Node<'_>) -> Option<Slip<'_>> {
    let callee = call.field("function")?;
    let name = ["attribute", "property", "field"].iter().find_map(|it| callee.field(it));
    let name = name.unwrap_or(callee);
    let (_, other) = SISTERS.iter().find(|(one, _)| *one == name.text())?;
    // `Promise.all` and a query's `all()` have no such sister.
    let has_arguments = call.field("arguments")?.children().next().is_some();
    let is_other = callee.text().starts_with("Promise.") || *other == "any" && !has_arguments;
    (!is_other).then(|| Slip::Becomes(name, other.to_string()))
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

/// A pattern of JavaScript that finds the first match in place of all. With an anchor there is one at most.
fn only_once(regex: Node) -> Option<String> {
    let (pattern, flags) = (regex.text_of("pattern"), regex.text_of("flags"));
    let may_repeat = flags.contains('g') && !pattern.starts_with('^') && !pattern.ends_with('$');
    may_repeat.then(|| format!("/{pattern}/{}", flags.replace('g', "")))
}
