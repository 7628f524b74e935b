//! Whether the installed git is new enough.

use std::path::Path;

use super::command::Git;
use crate::model::{Error, Result};

/// The first with `merge-tree --write-tree`, which landing uses. The package names it too.
const NEEDED: (u32, u32) = (2, 38);

/// The installed version, such as `2.47.3`. It runs outside any project, so it needs no trust.
pub fn installed() -> Result<String> {
    let said = Git::new(Path::new("/"), &[], "--version").text()?;
    Ok(said.split_whitespace().nth(2).unwrap_or_default().to_owned())
}

/// Fails for a version that is too old. One that has no usual number gets the benefit of the doubt.
pub fn check(version: &str) -> Result<()> {
    let mut numbers = version.split('.').map_while(|part| part.parse::<u32>().ok());
    if numbers.next().zip(numbers.next()).is_none_or(|found| found >= NEEDED) {
        return Ok(());
    }
    Err(Error::refused(
        format!("AutoDev needs git {}.{} or later, and this is git {version}.", NEEDED.0, NEEDED.1),
        "Install a newer git. On Ubuntu 22.04, the `git-core` PPA has one.",
    ))
}

pub fn require() -> Result<()> {
    check(&installed()?)
}
