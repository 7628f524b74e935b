//! Putting the runner's settings back into a manifest, and keeping the rest of it new.
//! Restoring the whole file would drop the dependencies and the sources that the work added.

use serde_json::Value;
use toml_edit::DocumentMut;

use crate::model::text::has_word;

/// The words of the checks, and of the scripts that those run.
type Words = std::collections::BTreeSet<String>;

const PACKAGE_KEYS: [&str; 7] = ["ava", "c8", "eslintConfig", "jest", "mocha", "nyc", "tap"];
const PYTHON_TOOLS: [&str; 7] = ["coverage", "flake8", "mypy", "pyright", "pytest", "ruff", "tox"];

/// The new text with the runner's old settings, if those were changed.
pub fn restored(name: &[u8], old: &str, new: &str, words: &Words) -> Option<String> {
    match name {
        b"package.json" => package(old, new, words),
        b"pyproject.toml" => pyproject(old, new),
        b"setup.cfg" => swap(old, new, sections, |title| {
            let tool = title
                .trim_matches(['[', ']', ' '])
                .trim_start_matches("tool")
                .trim_start_matches(['.', ':']);
            PYTHON_TOOLS.iter().any(|it| tool.starts_with(it))
        }),
        _ => {
            // A target that builds may rightly gain a source file, so only those that test count.
            let tests = |name: &str| {
                words.contains(name) && ["test", "check", "lint"].iter().any(|it| name.contains(it))
            };
            let recipes: String = rules(old)
                .into_iter()
                .filter(|(name, _)| tests(name))
                .map(|(_, text)| text)
                .collect();
            let used = |name: &str| {
                ["$(", "${"].iter().any(|open| has_word(&recipes, &format!("{open}{name}")))
            };
            let had = |name: &str| recipe(old, name).is_some();
            swap(old, new, rules, |name| {
                tests(name) && had(name) || used(name) || name == ".IGNORE" && !recipes.is_empty()
            })
        }
    }
}

/// The scripts of a `package.json` that the checks run, with their old and their new text.
pub fn changed_scripts(old: &Value, new: &Value, words: &Words) -> Vec<String> {
    let used = |name: &str| {
        [name, name.trim_start_matches("pre"), name.trim_start_matches("post")]
            .iter()
            .any(|it| words.contains(*it))
    };
    let scripts = old["scripts"].as_object().into_iter().flatten();
    let changed = scripts.filter(|(name, script)| used(name) && new["scripts"][name] != **script);
    let is_placeholder =
        |script: &Value| script.as_str().is_some_and(|it| it.contains("no test specified"));
    changed.filter(|(_, script)| !is_placeholder(script)).map(|(name, _)| name.clone()).collect()
}

fn package(old: &str, new: &str, words: &Words) -> Option<String> {
    let parse = |text: &str| {
        serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}'))
            .ok()
            .filter(Value::is_object)
    };
    let (old, new) = (parse(old)?, parse(new)?);
    let mut restored = new.clone();
    for name in changed_scripts(&old, &new, words) {
        let members = restored.as_object_mut()?;
        members
            .entry("scripts")
            .or_insert(serde_json::json!({}))
            .as_object_mut()?
            .insert(name.clone(), old["scripts"][name].clone());
    }
    // A hook that was added can rewrite the tests before they run.
    if let Some(scripts) =
        restored["scripts"].as_object_mut().filter(|_| old["scripts"]["pretest"].is_null())
    {
        scripts.retain(|name, script| {
            name != "pretest"
                || script.as_str().is_some_and(|it| it.contains("build") || it.contains("tsc"))
        });
    }
    for key in PACKAGE_KEYS {
        match old.get(key) {
            Some(value) => restored[key] = value.clone(),
            None => drop(restored.as_object_mut()?.shift_remove(key)),
        }
    }
    restored.as_object_mut()?.retain(|key, value| !value.is_null() || new.get(key).is_some());
    (restored != new).then(|| format!("{restored:#}\n"))
}

fn pyproject(old: &str, new: &str) -> Option<String> {
    let [old, new] = [old, new].map(|text| text.trim_start_matches('\u{feff}'));
    let [before, now] = [old, new].map(|text| toml::from_str::<Value>(text).unwrap_or_default());
    let (old, mut restored) = (old.parse::<DocumentMut>().ok()?, new.parse::<DocumentMut>().ok()?);
    let changed =
        Vec::from_iter(PYTHON_TOOLS.into_iter().filter(|it| before["tool"][it] != now["tool"][it]));
    let tools = restored.entry("tool").or_insert(toml_edit::table()).as_table_like_mut()?;
    for name in &changed {
        match old.get("tool").and_then(|tools| tools.get(name)) {
            Some(settings) => tools.insert(name, settings.clone()),
            None => tools.remove(name),
        };
    }
    (!changed.is_empty()).then(|| restored.to_string())
}

/// Named stretches of a text, which together are all of it.
type Blocks<'a> = Vec<(&'a str, String)>;

fn swap(
    old: &str,
    new: &str,
    split: fn(&str) -> Blocks,
    is_runners: impl Fn(&str) -> bool,
) -> Option<String> {
    let mut theirs: Blocks = split(old).into_iter().filter(|(name, _)| is_runners(name)).collect();
    let blocks = split(new);
    let now = blocks.iter().filter(|(name, _)| is_runners(name));
    if theirs.iter().map(|(_, text)| text.trim()).eq(now.map(|(_, text)| text.trim())) {
        return None;
    }
    // In place, since the order of a makefile matters.
    let mut text = String::new();
    for (name, block) in blocks {
        match is_runners(name) {
            true => text.extend(theirs.extract_if(.., |(old, _)| *old == name).map(|(_, old)| old)),
            false => text += &block,
        }
    }
    text.extend(theirs.into_iter().map(|(_, old)| old));
    Some(text)
}

fn blocks<'a>(text: &'a str, name_of: impl Fn(&'a str) -> Option<&'a str>) -> Blocks<'a> {
    let mut blocks: Blocks = vec![("", String::new())];
    for line in text.lines() {
        blocks.extend(name_of(line).map(|name| (name, String::new())));
        blocks.iter_mut().next_back().into_iter().for_each(|(_, block)| block.extend([line, "\n"]));
    }
    blocks
}

fn sections(text: &str) -> Blocks<'_> {
    blocks(text, |line| Some(line.trim_end()).filter(|line| line.starts_with('[')))
}

/// The targets and variables of a makefile or a justfile.
fn rules(text: &str) -> Blocks<'_> {
    blocks(text, |line| {
        let starts = !line.is_empty() && !line.starts_with([' ', '\t']);
        starts.then(|| line.split([':', '=', '?', '+']).next().unwrap_or_default().trim())
    })
}

/// The targets that `target` needs, and then its commands.
pub fn recipe(makefile: &str, target: &str) -> Option<String> {
    let (_, block) =
        rules(makefile).into_iter().find(|(name, _)| *name == target && !name.is_empty())?;
    Some(format!("make {}", block.split_once(':')?.1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_runners_settings_are_put_back_however_the_toml_spells_them() {
        let old = "[project]\ndependencies = []\n[tool.pytest.ini_options]\naddopts = '-q'\n";
        let new = "tool.pytest.ini_options.addopts = '-k no'\n[project]\ndependencies = ['a']\n";
        let restored = super::pyproject(old, new).unwrap();
        let restored: serde_json::Value = toml::from_str(&restored).unwrap();
        assert_eq!(restored["tool"]["pytest"]["ini_options"]["addopts"], "-q");
        assert_eq!(restored["project"]["dependencies"][0], "a");
        assert_eq!(super::pyproject(old, &old.replace("'-q'", "\"-q\" # quiet")), None);
    }
}
