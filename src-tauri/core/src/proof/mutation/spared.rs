//! What gets no mutant, since no honest test would notice it and its gap would be a false alarm:
//! logging, declarations, tuning, and changes that leave the program as it was.

use super::nodes::{CALLS, CHOICES, branches, callee, statements};
use crate::ecosystem::syntax::Node;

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

/// Those of a property in JavaScript, which declare it.
const DESCRIPTORS: [&str; 3] = ["configurable", "enumerable", "writable"];

/// Whether removed lines refused something. Other removals are mostly of what had become needless.
pub fn is_a_guard(removed: &str) -> bool {
    removed.trim_start().starts_with("if")
        && ["raise ", "throw ", "return ", "panic"].iter().any(|it| removed.contains(it))
}

pub fn is_idle(node: Node) -> bool {
    let kind = node.kind();
    if CALLS.contains(&kind) {
        let name = callee(node).to_lowercase();
        // In a chain of calls, the earlier ones may matter.
        let name =
            if name.contains('(') { name.rsplit('.').next().unwrap_or_default() } else { &name };
        let is_maths = name.starts_with("math") || name.starts_with("np.");
        let is_token = ["symbol", "object", "rlock", "threading.rlock"].contains(&name);
        return is_token
            || name.starts_with("console.") && name != "console.log"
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
    let is_descriptor = kind == "pair" && DESCRIPTORS.contains(&node.text_of("key"));
    node.is_comment() || is_dunder || is_descriptor || DECLARATIONS.contains(&kind)
}

/// Whether the comparison `node` is the same program with its boundary moved.
pub fn has_no_boundary(node: Node, left: &str, right: &str) -> bool {
    // One step past the end of an array, JavaScript reads `undefined` and mostly goes on.
    let is_loop = |it: Node| ["for_statement", "while_statement"].contains(&it.kind());
    let counts_to_the_end = right.ends_with(".length") && node.ancestors().take(2).any(is_loop);
    counts_to_the_end || is_continuous(node, left, right)
}

/// Whether the two sides of a comparison give the same where they meet, as in `min` and `abs`.
fn is_continuous(comparison: Node, left: &str, right: &str) -> bool {
    let Some(choice) = comparison.ancestors().take(3).find(|it| CHOICES.contains(&it.kind()))
    else {
        return false;
    };
    let blocks = ["consequence", "alternative"].map(|it| choice.field(it));
    branches(choice)
        .map_or(blocks, |values| values.map(Some))
        .into_iter()
        .flatten()
        .map(Node::squeezed)
        .any(|branch| {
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

/// Whether the number `node` stands for no amount of its own. `line` is the text before it.
pub fn is_no_amount(node: Node, line: &str) -> bool {
    let Some(parent) = node.parent() else { return true };
    // A boundary has a mutant of its own, or is one that nothing can tell from its neighbour.
    let is_boundary = parent.signs().any(|it| ["<", "<=", ">", ">="].contains(&it.text()));
    let means_not_found = parent.text() == "-1" && !line.trim_start().starts_with("return");
    is_boundary || means_not_found || parent.kind() == "field_expression" || is_tuning(line)
}

pub fn is_tuning(name: &str) -> bool {
    TUNING.iter().any(|it| name.to_lowercase().contains(it))
}

/// Whether `guard` only asks if something is there, and `rest` then asks for its type.
pub fn is_implied(guard: Node, rest: Node) -> bool {
    let (guard, rest) = (guard.squeezed(), rest.squeezed());
    let endings = ["!==undefined", "!==null", "!=null", "isnotNone"];
    let name = endings.iter().find_map(|it| guard.strip_suffix(it)).unwrap_or(&guard);
    let asks = [
        format!("isinstance({name}"),
        format!("Array.isArray({name})"),
        format!("{name}instanceof"),
    ];
    // The type of `null` is "object".
    let is_typeof = rest.starts_with(&format!("typeof{name}===")) && !rest.contains("object");
    is_typeof || asks.iter().any(|it| rest.starts_with(it))
}
