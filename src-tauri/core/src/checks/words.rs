//! Which programs and scripts a line of shell starts, as far as its words plainly say.

use std::path::Path;

/// Words that put another command behind them.
const LEADERS: [&str; 12] =
    ["!", "{", "do", "else", "env", "exec", "if", "nice", "npx", "then", "time", "while"];
const BUILT_IN: [&str; 22] = [
    ".", "alias", "break", "case", "cd", "command", "continue", "done", "esac", "eval", "exit",
    "export", "fi", "for", "pushd", "read", "set", "source", "trap", "ulimit", "umask", "unset",
];
const INTERPRETERS: [&str; 13] = [
    ".", "bash", "bun", "dash", "deno", "node", "perl", "php", "python", "ruby", "sh", "source",
    "tsx",
];

/// The simple commands of `script`, each as its words from the program on.
pub fn commands(script: &str) -> Vec<Vec<String>> {
    let mut quote = None;
    let parts = script.split(|c| {
        quote = match quote {
            None => matches!(c, '"' | '\'').then_some(c),
            open => open.filter(|open| *open != c && c != '\n'),
        };
        quote.is_none() && matches!(c, ';' | '&' | '|' | '(' | ')' | '\n')
    });
    let leads = |word: &String| LEADERS.contains(&word.as_str()) || word.contains('=');
    let words = parts.filter_map(|part| shlex::split(part.trim_start_matches(['@', '\t', ' '])));
    let commands = words.map(|words| words.into_iter().skip_while(leads).collect::<Vec<_>>());
    commands.filter(|words| !words.is_empty()).collect()
}

/// The file that `command` runs: its program, or the script that it hands to an interpreter.
pub fn script_of(command: &[String]) -> Option<&str> {
    let is_interpreter = |word: &String| {
        let name = word.rsplit('/').next().unwrap_or(word);
        name == "."
            || INTERPRETERS.contains(&name.trim_end_matches(|c: char| c == '.' || c.is_numeric()))
    };
    let script = match command.iter().take(3).position(is_interpreter) {
        Some(at) => {
            command[at + 1..].iter().find(|word| !word.starts_with('-') && *word != "run")?
        }
        None => command.first()?,
    };
    Some(script.trim_start_matches("./"))
}

/// A program that `check` plainly needs, and that is not there.
pub fn missing_program(check: &str, root: &Path) -> Option<String> {
    for command in commands(check.split("||").next()?) {
        let program = &command[0];
        // What follows may run somewhere else, or on another PATH.
        if BUILT_IN.contains(&program.as_str()) || check.contains("PATH=") {
            return None;
        }
        let plain = program.chars().all(|c| c.is_alphanumeric() || "./-_".contains(c))
            && !program.chars().all(char::is_numeric);
        if plain && which::which_in(program, std::env::var_os("PATH"), root).is_err() {
            // An earlier command may be what builds a file.
            let first = check.trim_start().starts_with(program.as_str());
            return (first || !program.contains('/')).then(|| program.clone());
        }
    }
    None
}

/// A sentence for each of `checks` whose program is missing.
pub fn warnings(checks: &[String], root: &Path) -> Vec<String> {
    let warning = |check: &String| {
        let program = missing_program(check, root)?;
        Some(format!(
            "The check `{check}` needs `{program}`, which cannot be found. Unless the team makes it, the run pauses at its first claim."
        ))
    };
    checks.iter().filter_map(warning).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_is_found_behind_variables_and_other_commands() {
        let missing = |check| missing_program(check, Path::new("/"));
        assert_eq!(missing("CI=1 no-such-tool run").as_deref(), Some("no-such-tool"));
        assert_eq!(missing("true 2>&1 && no-such-tool").as_deref(), Some("no-such-tool"));
        for fine in [
            "source .venv/bin/activate && no-such-tool",
            "echo 'a; no-such-tool'",
            "true && ./built",
        ] {
            assert_eq!(missing(fine), None, "{fine}");
        }
    }
}
