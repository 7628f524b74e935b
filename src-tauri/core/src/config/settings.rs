//! Reading a config: every good key stays in force, and each bad one becomes a problem.

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::ceilings::LastGood;
use super::problem::nearest;
use super::schema::{self, Scope};
use super::{Problem, typed};
use crate::model::text;

/// More would bury the first ones, which usually cause the rest.
const MOST_PROBLEMS: usize = 20;

/// JSON with comments and trailing commas, and no other liberty.
pub(super) const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The settings in `text` and what is wrong with them, or why it does not parse at all.
pub fn parse<T: DeserializeOwned>(
    scope: Scope,
    file: &str,
    text: &str,
) -> Result<(T, Vec<Problem>), Problem> {
    parse_keeping(scope, file, text, LastGood::default)
}

/// Like [`parse`], but a ceiling that cannot be read has its last good value and not its default.
pub(super) fn parse_keeping<T: DeserializeOwned>(
    scope: Scope,
    file: &str,
    text: &str,
    last_good: impl FnOnce() -> LastGood,
) -> Result<(T, Vec<Problem>), Problem> {
    let mut reader = Reader { scope, file, text, problems: Vec::new(), lost: Vec::new() };
    let good = object(file, text)?.map(|object| reader.members(scope.schema(), &object, &[]));
    let mut good = Value::Object(good.unwrap_or_default());
    let last_good = if reader.lost.is_empty() { LastGood::default() } else { last_good() };
    for Lost { key, problem, misspelt } in &reader.lost {
        let kept = last_good.fill_in(&mut good, key).join(" ");
        if !kept.is_empty()
            && let Some(problem) = reader.problems.get_mut(*problem)
        {
            problem.hint = if *misspelt { format!("{} {kept}", problem.hint) } else { kept };
        }
    }
    let settings = T::deserialize(good).map_err(|cause| unparsable(file, &cause.to_string()))?;
    Ok((settings, reader.problems))
}

/// The object in `text`. An empty file, or one of comments alone, has none.
pub(super) fn object<'a>(file: &str, text: &'a str) -> Result<Option<ast::Object<'a>>, Problem> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &SYNTAX)
        .map_err(|error| unparsable(file, &error.kind().to_string()).at(error.line_display()))?;
    match parsed.value {
        None => Ok(None),
        Some(ast::Value::Object(object)) => Ok(Some(object)),
        Some(other) => {
            Err(unparsable(file, "Expected an object in braces").at(line_of(text, other.start())))
        }
    }
}

pub(super) fn unparsable(file: &str, cause: &str) -> Problem {
    let message = format!("It does not parse. {}.", text::headline(cause, 200));
    Problem::new(file, message, "Fix it in an editor; until then nothing in it counts.")
}

fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

/// Why there is no key at `path`, and what to do about it.
pub(super) fn unknown_key(scope: Scope, path: &[&str]) -> (String, String) {
    let key = text::headline(&path.join("."), 80);
    if scope.other().rule(path).is_some() {
        let (whose, flag) = match scope {
            Scope::Project => ("the machine, which no project may set", " --machine"),
            Scope::Machine => ("each project, and not of the machine", ""),
        };
        let hint = format!("Use `autodev config set {key} VALUE{flag}`.");
        return (format!("`{key}` is a setting of {whose}."), hint);
    }
    let hint = match &likely_key(scope, &key) {
        Some(meant) if *meant == key => "Write it as one object inside another.".to_owned(),
        Some(meant) => format!("Did you mean `{meant}`?"),
        None => "Check its spelling against the keys that the settings list.".to_owned(),
    };
    (format!("`{key}` is not a known key."), hint)
}

/// The key that the unknown `key` is most likely a slip for.
fn likely_key(scope: Scope, key: &str) -> Option<String> {
    fn last(key: &str) -> &str {
        key.rsplit('.').next().unwrap_or(key)
    }
    let keys = scope.keys();
    let name = nearest(last(key), keys.iter().map(|key| last(key)))?;
    keys.iter().find(|key| last(key) == name).cloned()
}

/// A key that the file gives, or seems to, and that could not be read.
struct Lost {
    key: String,
    /// The index of the problem that says so.
    problem: usize,
    misspelt: bool,
}

struct Reader<'a> {
    scope: Scope,
    file: &'a str,
    text: &'a str,
    problems: Vec<Problem>,
    lost: Vec<Lost>,
}

impl Reader<'_> {
    fn members(&mut self, rule: &Value, object: &ast::Object, path: &[&str]) -> Map<String, Value> {
        let mut good = Map::new();
        for property in &object.properties {
            let name = schema::spelling(rule, property.name.as_str());
            let path = [path, &[name]].concat();
            let Some(rule) = schema::member(rule, name) else {
                let (message, hint) = unknown_key(self.scope, &path);
                if let Some(key) = likely_key(self.scope, &path.join(".")) {
                    self.lost.push(Lost { key, problem: self.problems.len(), misspelt: true });
                }
                self.report(property.start(), &path, message, hint);
                continue;
            };
            if let Some(value) = self.value(rule, &property.value, &path)
                && good.insert(name.to_owned(), value).is_some()
            {
                let message = format!("`{}` is given twice, and this one counts.", path.join("."));
                self.report(property.start(), &path, message, "Keep only one.".to_owned());
            }
        }
        good
    }

    fn value(&mut self, rule: &Value, node: &ast::Value, path: &[&str]) -> Option<Value> {
        let good = match node {
            ast::Value::Object(object) if schema::allows(rule, "object") => {
                let members = self.members(rule, object, path);
                let whole = schema::words(&rule["required"]).all(|name| members.contains_key(name));
                whole.then_some(Value::Object(members))
            }
            // One bad check must not take the others with it. A command line is good only whole.
            ast::Value::Array(list)
                if schema::allows(rule, "array") && rule["minItems"].is_null() =>
            {
                let items = list.elements.iter();
                Some(items.filter_map(|item| self.item(&rule["items"], item, path)).collect())
            }
            _ => fit(rule, node, path),
        };
        if good.is_none() {
            let (key, problem) = (path.join("."), self.problems.len());
            self.lost.push(Lost { key, problem, misspelt: false });
            let hint = match &rule["default"] {
                Value::Null | Value::Object(_) => "It is ignored until you change it.".to_owned(),
                default => format!("The default, {default}, applies until you change it."),
            };
            self.reject("", rule, node, path, hint);
        }
        good
    }

    fn item(&mut self, rule: &Value, node: &ast::Value, path: &[&str]) -> Option<Value> {
        let good = fit(rule, node, path);
        if good.is_none() {
            let hint = "That item is ignored until you change it.".to_owned();
            self.reject("Each item of ", rule, node, path, hint);
        }
        good
    }

    fn reject(&mut self, part: &str, rule: &Value, node: &ast::Value, path: &[&str], hint: String) {
        let found = text::headline(&Value::from(node.clone()).to_string(), 60);
        let (key, wanted) = (path.join("."), schema::expectation(rule));
        let message = format!("{part}`{key}` must be {wanted}, but it is {found}.");
        self.report(node.start(), path, message, hint);
    }

    fn report(&mut self, offset: usize, path: &[&str], message: String, hint: String) {
        if self.problems.len() < MOST_PROBLEMS {
            let problem = Problem::new(self.file, message, hint).about(&path.join("."));
            self.problems.push(problem.at(line_of(self.text, offset)));
        }
    }
}

fn fit(rule: &Value, node: &ast::Value, path: &[&str]) -> Option<Value> {
    schema::fit(rule, &typed::meant(rule, path.last().unwrap_or(&""), node.clone().into()))
}
