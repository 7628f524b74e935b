//! Letting the user change a text in their own editor.

use std::process::Command;

use autodev_core::{Error, Result};

use crate::Context;

/// `suffix` tells the editor what kind of text it is. `otherwise` is the way with no editor.
pub fn edit(context: &Context, text: &str, suffix: &str, otherwise: &str) -> Result<String> {
    let named = ["VISUAL", "EDITOR"].iter().filter_map(|name| std::env::var(name).ok());
    let editor = named.into_iter().find(|editor| !editor.trim().is_empty());
    let editor = editor.or(context.interactive().then(|| "vi".to_owned()));
    let editor = editor.ok_or_else(|| Error::refused("There is no editor to open.", otherwise))?;
    let file = tempfile::Builder::new().prefix("autodev-").suffix(suffix).tempfile()?;
    std::fs::write(&file, text)?;
    // Through the shell, as git does, since the variable may hold arguments.
    let mut shell = Command::new("sh");
    if !shell.args(["-c", &format!("{editor} \"$0\"")]).arg(file.path()).status()?.success() {
        return Err(Error::system(
            format!("The editor, {editor}, failed."),
            "Nothing was changed.",
        ));
    }
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(&file)?).0.into_owned())
}
