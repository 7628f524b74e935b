//! Generates the UI's types from the table of operations, and fails when the committed ones differ.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use super::operations;
use super::run::live;

pub(super) struct Signature {
    on_project: bool,
    argument: fn(&mut Declarations) -> String,
    result: fn(&mut Declarations) -> String,
}

impl Signature {
    pub fn of<A: TS + 'static, R: TS + 'static>(on_project: bool) -> Self {
        Self { on_project, argument: Declarations::name::<A>, result: Declarations::name::<R> }
    }
}

struct Declarations {
    config: Config,
    visited: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl Declarations {
    fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let (name, docs) = (T::ident(&self.config), T::docs().unwrap_or_default());
            let declaration = format!("{docs}export {}\n", T::decl(&self.config));
            if let Some(earlier) = self.by_name.insert(name.clone(), declaration.clone()) {
                assert_eq!(earlier, declaration, "two wire types are named {name}");
            }
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

fn generate() -> String {
    let config = Config::new().with_large_int("number");
    let mut declarations =
        Declarations { config, visited: HashSet::new(), by_name: BTreeMap::new() };
    declarations.name::<crate::Error>();
    declarations.name::<live::Change>();
    let mut text =
        String::from("// Generated from the Rust api by `make generate`. Do not edit.\n\n");
    for (interface, on_project) in [("ProjectOperations", true), ("MachineOperations", false)] {
        text += &format!("export type {interface} = {{\n");
        for row in operations::table().iter().filter(|row| row.signature.on_project == on_project) {
            let argument = (row.signature.argument)(&mut declarations);
            let result = (row.signature.result)(&mut declarations);
            text += &format!("  {}: {{ argument: {argument}; result: {result} }};\n", row.name);
        }
        text += "};\n\n";
    }
    text += &declarations.by_name.into_values().collect::<Vec<_>>().join("\n");
    text.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[test]
fn generated_typescript_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/api/generated.ts");
    if std::env::var_os("AUTODEV_GENERATE").is_some() {
        std::fs::write(path, generate()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generate(), "run `make generate`");
}
