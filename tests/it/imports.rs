//! The core's modules form no circle: of two in one folder, at most one leads to the other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Only tests compile these.
const FOR_TESTS: [&str; 4] = ["tests", "simulation", "fixture", "typescript"];

fn read_sources(folder: &Path, module: &Module, sources: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut inner = module.clone();
        if !["mod", "lib"].contains(&name) {
            inner.push(name.to_owned());
        }
        if FOR_TESTS.contains(&name) {
            continue;
        } else if path.is_dir() {
            read_sources(&path, &inner, sources);
        } else if path.extension().is_some_and(|end| end == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("mod tests {").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            sources.insert(inner, Vec::from_iter(code).join("\n"));
        }
    }
}

/// Reads a path such as `super::a::{b, c::d}` off the start of `text`, from within `module`.
fn read_paths(text: &mut &str, mut module: Module, paths: &mut Vec<Module>) {
    loop {
        if text.starts_with('{') {
            while text.starts_with(['{', ',']) {
                *text = text[1..].trim_start();
                read_paths(text, module.clone(), paths);
                *text = &text[text.find([',', '}']).unwrap()..];
            }
            *text = &text[1..];
            return;
        }
        let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        match &text[..text.len() - rest.len()] {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            name => module.push(name.to_owned()),
        }
        *text = rest.strip_prefix("::").unwrap_or(rest);
        if !rest.starts_with("::") {
            return paths.push(module);
        }
    }
}

/// The modules that lie on a circle, each with the next one on it.
fn circles(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let mut uses = BTreeSet::new();
    for (module, code) in sources {
        let (mut rest, mut paths) = (code.as_str(), Vec::new());
        while let Some(start) = ["crate::", "super::"].iter().filter_map(|it| rest.find(it)).min() {
            rest = &rest[start..];
            read_paths(&mut rest, module.clone(), &mut paths);
        }
        for path in paths {
            // Where the two part ways, they name neighbours in one folder.
            let fork = module.iter().zip(&path).position(|(own, other)| own != other);
            uses.extend(fork.map(|at| (module[..=at].join("/"), path[..=at].join("/"))));
        }
    }
    // What nothing uses, or what uses nothing, lies on no circle.
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let before = uses.len();
        uses.retain(|(from, to)| used.contains(from) && users.contains(to));
        if uses.len() == before {
            return uses.iter().map(|(from, to)| format!("{from} uses {to}")).collect();
        }
    }
}

#[test]
fn the_core_has_no_import_circle() {
    let mut sources = BTreeMap::new();
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("src-tauri/core/src");
    read_sources(&core, &Module::new(), &mut sources);
    assert_eq!(circles(&sources), [""; 0]);

    let model = sources.get_mut(&vec!["model".to_owned()]).unwrap();
    model.push_str("\nuse crate::{Error, sys::{clock, disk}};");
    assert!(circles(&sources).contains(&"model uses sys".to_owned()));
}
