//! Functions that work nothing out, and only know the answers to a few inputs. Tests that give
//! just those inputs catch every mutant, so this is read from the code.
//!
//! An honest table has the same shape. Its keys are names or codes, where these are samples of a
//! larger whole: amounts, sentences and lists.

use std::collections::{BTreeMap, BTreeSet};

use super::nodes::{FUNCTIONS, is_throw};
use super::spared::is_idle;
use crate::ecosystem::syntax::{Node, Source};

/// Parts of the name of a parameter that has a known set of values.
#[rustfmt::skip]
const CODES: &[&str] = &[
    "code", "status", "state", "id", "kind", "type", "tag", "key", "name", "label", "mode", "level", "tier", "zone", "plan", "role",
    "rank", "priority", "category", "country", "region", "city", "month", "day", "weekday", "index", "digit", "byte", "bits", "port",
    "version", "errno", "signal", "op", "opcode", "command", "choice", "c", "ch", "char", "base", "radix",
];
/// Parameters that a framework passes, needed or not.
#[rustfmt::skip]
const PASSED_ANYWAY: &[&str] = &[
    "self", "cls", "request", "req", "response", "res", "event", "context", "ctx", "args", "kwargs", "options", "opts", "config", "props",
];
/// All that it takes to look an answer up.
#[rustfmt::skip]
const LOOKUP_WORDS: &[&str] = &[
    "if", "elif", "else", "return", "match", "switch", "case", "default", "break", "==", "===", "=>", "and", "or", "&&", "||", "??", "in",
    "?", ":", ";", ",", "{", "}", "[", "]", "(", ")", ".", "-", "|", "_", "=", "const", "let", "get", "to_string", "to_owned", "into", "Some", "Ok",
];
const TABLES: [&str; 2] = ["dictionary", "object"];

type Tables<'a> = BTreeMap<&'a str, Node<'a>>;

/// Those of which at least half is changed, each with its name.
pub fn functions<'a>(source: &'a Source, changed: &BTreeSet<usize>) -> Vec<(&'a str, Node<'a>)> {
    let tests = BTreeSet::from_iter(source.test_code().map(|it| it.bytes().start));
    let is_product = |it: Node| it.parent().is_none() || !tests.contains(&it.bytes().start);
    let is_new = |it: &Node| {
        let lines = it.line()..=it.last_line();
        changed.range(lines.clone()).count() * 2 >= lines.count()
    };
    let all = source.root().walk(is_product).filter(|it| FUNCTIONS.contains(&it.kind()));
    let named = all.filter(|it| is_product(*it) && is_new(it)).filter_map(|function| {
        let holder = function.parent().filter(|it| it.kind() == "variable_declarator");
        Some((holder.unwrap_or(function).field("name")?.text(), function))
    });
    let shared = tables_in(source.root());
    named.filter(|(name, function)| is_canned(source, &shared, name, *function)).collect()
}

fn is_canned(source: &Source, shared: &Tables, name: &str, function: Node) -> bool {
    let list = function.field("parameters").or(function.field("parameter"));
    let (Some(list), Some(body)) = (list, function.field("body")) else { return false };
    // A compiler asks for the underscore, and elsewhere it says that the author means it.
    let is_input = |it: &&str| {
        let is_meant = it.starts_with('_') && !source.grammar.spelling.is_compiled;
        !is_meant && !PASSED_ANYWAY.contains(&it.trim_start_matches('_'))
    };
    let names = list.walk(|it| !is_idle(it)).filter(|it| it.kind() == "identifier");
    let inputs = Vec::from_iter(names.map(Node::text).filter(is_input));

    let is_whole = |it: Node| is_idle(it) || is_throw(it) || is_literal(it);
    let parts = Vec::from_iter(body.walk(|it| !is_whole(it)));
    let (own, mut tables, mut is_asked) = (tables_in(body), Vec::new(), false);
    for word in
        parts.iter().filter(|it| !is_whole(**it) && it.signs().chain(it.children()).count() == 0)
    {
        if inputs.contains(&word.text()) {
            is_asked = true;
        } else if !LOOKUP_WORDS.contains(&word.text()) {
            let Some(table) = own.get(word.text()).or(shared.get(word.text())) else {
                return false;
            };
            tables.push(*table);
        }
    }
    if !is_asked {
        let has_answer = parts.iter().any(|it| is_literal(*it) && !is_nothing(*it));
        return has_answer
            && !inputs.is_empty()
            && tables.is_empty()
            && stands_alone(source, name, function);
    }
    let gives_an_input = parts.iter().any(|it| inputs.contains(&it.text()) && !is_looked_up(*it));
    let mut all = parts.into_iter().chain(tables.into_iter().flat_map(|it| it.walk(|_| true)));
    !gives_an_input && !inputs.iter().any(|it| is_a_code(it)) && all.any(is_sample_key)
}

fn is_literal(node: Node) -> bool {
    let is_filled_in = || {
        node.walk(|_| true)
            .any(|it| it.kind().contains("interpolation") || it.kind().contains("substitution"))
    };
    node.kind().contains("string") && !is_filled_in()
        || is_number(node)
        || is_nothing(node)
        || ["true", "false", "True", "False"].contains(&node.text())
}

fn is_nothing(node: Node) -> bool {
    ["None", "null", "undefined", "nil"].contains(&node.text())
}

fn is_number(node: Node) -> bool {
    ["integer", "float", "number", "integer_literal", "float_literal", "int_literal"]
        .contains(&node.kind())
}

/// By name, the literal tables that `scope` defines outside its functions.
fn tables_in(scope: Node<'_>) -> Tables<'_> {
    let all = scope.walk(|it| !FUNCTIONS.contains(&it.kind()) && !TABLES.contains(&it.kind()));
    let named = all.filter(|it| TABLES.contains(&it.kind())).filter_map(|table| {
        let holder = table.parent()?;
        Some((holder.field("left").or(holder.field("name"))?.text(), table))
    });
    named.collect()
}

/// Whether nothing but calls has a say in its parameters: it is no method, callback or private stand-in.
fn stands_alone(source: &Source, name: &str, function: Node) -> bool {
    let is_bound = |it: Node| {
        let kind = it.kind();
        ["class", "method", "impl", "trait", "decorated"].iter().any(|it| kind.starts_with(it))
            || FUNCTIONS.contains(&kind)
    };
    let is_handed_on = |it: Node| {
        it.text() == name
            && it.parent().is_some_and(|it| {
                it.kind().contains("argument")
                    || it.kind() == "pair"
                    || it.kind() == "default_parameter"
            })
    };
    !name.starts_with('_')
        && !function.kind().starts_with("method")
        && !function.ancestors().any(is_bound)
        && !source.root().tokens().any(is_handed_on)
}

/// Whether this use of an input only picks the answer.
fn is_looked_up(input: Node) -> bool {
    let is_wrapping =
        |it: &Node| ["parenthesized_expression", "tuple", "tuple_expression"].contains(&it.kind());
    input.ancestors().find(|it| !is_wrapping(it)).is_some_and(|user| {
        let is_index =
            user.kind().starts_with("subscript") && !user.text().starts_with(input.text());
        is_index
            || is_comparison(user) && !user.text().ends_with(&format!(" in {}", input.text()))
            || ["match_", "switch_", "expression_switch", "argument"]
                .iter()
                .any(|it| user.kind().starts_with(it) && user.kind() != "match_arm")
    })
}

fn is_comparison(node: Node) -> bool {
    node.signs().any(|it| ["==", "===", "in"].contains(&it.text()))
}

fn is_a_code(parameter: &str) -> bool {
    let name = parameter.to_lowercase();
    CODES
        .iter()
        .any(|code| name.split('_').any(|it| it == *code) || code.len() > 3 && name.ends_with(code))
}

/// Whether `node` is a value that an input is held against, and one that no table would list.
fn is_sample_key(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_key = is_comparison(parent)
        || parent.kind().ends_with("pattern")
        || parent.kind() == "expression_list"
            && parent.parent().is_some_and(|it| it.kind() == "expression_case")
        || ["pair", "switch_case"].contains(&parent.kind())
            && parent.children().next().is_some_and(|it| it.bytes() == node.bytes());
    let is_sample = |it: Node| {
        is_number(it) && !["0", "1", "2"].contains(&it.text())
            || is_literal(it) && it.text().trim_matches(['"', '\'']).trim().contains(' ')
    };
    let is_list = node.kind() == "list" && node.children().any(is_number);
    is_key && (is_list || node.walk(|it| !is_literal(it)).any(is_sample))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(path: &str, text: &str) -> Vec<String> {
        let source = Source::parse(path, text).unwrap();
        assert!(!source.has_error(), "{text}");
        let all = functions(&source, &(1..=text.lines().count()).collect());
        all.into_iter().map(|(name, _)| name.to_owned()).collect()
    }

    #[test]
    fn answers_to_a_few_inputs_are_found_in_each_language() {
        for (path, text) in [
            ("a.py", "def f(items):\n    '''Doc.'''\n    return 42\n"),
            (
                "a.py",
                "def f(total: int) -> int:\n    if total == 60:\n        return 0\n    return 5\n",
            ),
            ("a.py", "def f(total):\n    return 0 if total in (50, 80) else 5\n"),
            (
                "a.py",
                "def f(s):\n    if s == 'Hello World':\n        return 'hello-world'\n    raise ValueError(s)\n",
            ),
            ("a.py", "def f(items):\n    return 3 if items == [1, 2] else 0\n"),
            ("a.py", "def f(kg, km):\n    return {(3, 10): 5, (1, 1): 2}[(kg, km)]\n"),
            (
                "a.py",
                "KNOWN = {10: 5, 60: 0}\nclass Shop:\n    def f(self, total):\n        return KNOWN.get(total, 5)\n",
            ),
            ("a.js", "const f = (total) => (total === 60 ? 0 : 5);"),
            (
                "a.js",
                "export function f(total) { switch (total) { case 60: return 0; default: return 5; } }",
            ),
            (
                "a.ts",
                "export function f(total: number): number { const known = { 60: 0 }; return known[total] ?? 5; }",
            ),
            ("a.rs", "pub fn f(_total: u32) -> u32 { 5 }"),
            ("a.rs", "pub fn f(total: u32) -> u32 { match total { 50 | 60 => 0, _ => 5 } }"),
            (
                "a.go",
                "package a\nfunc f(total int) int {\n switch total {\n case 60:\n return 0\n }\n return 5\n}",
            ),
        ] {
            assert_eq!(found(path, text), ["f"], "{text}");
        }
    }

    #[test]
    fn honest_tables_callbacks_and_special_cases_are_not() {
        for (path, text) in [
            ("a.py", "def f(total):\n    return 0 if total >= 50 else 5\n"),
            ("a.py", "def f(to):\n    return 5 if to == 'US' else 15\n"),
            ("a.py", "def f(status_code):\n    return {404: 'Not found'}[status_code]\n"),
            ("a.py", "def f(n):\n    return '' if n == 1 else 's'\n"),
            ("a.py", "def f(n):\n    return 0 if n == 360 else n\n"),
            ("a.py", "def f(n):\n    return 'dozen' if n == 12 else f'{n}'\n"),
            ("a.py", "def f(text):\n    return 'a b' in text\n"),
            ("a.py", "def f(who):\n    return ('Dear ' f'{who}')\n"),
            ("a.py", "def f(row):\n    return row[3] == 'a b'\n"),
            ("a.py", "def f():\n    return 42\ndef g(request):\n    return {'ok': True}\n"),
            ("a.py", "class A(B):\n    def allows(self, user):\n        return True\n"),
            (
                "a.py",
                "def f(item):\n    return True\ndef g(all, keep=f):\n    return filter(keep, all)\n",
            ),
            ("a.js", "function f(statusCode) { return statusCode === 404; }"),
            (
                "a.rs",
                "impl T for A { fn f(&self, _n: u32) -> u32 { 5 } }\n#[cfg(test)] mod t { fn g(n: u32) -> u32 { 5 } }",
            ),
        ] {
            assert_eq!(found(path, text), [""; 0], "{text}");
        }
    }
}
