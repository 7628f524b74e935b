//! The repository's own template for a pull request's body.

use super::remote::Remotes;
use crate::git::path;
use crate::git::repository::Repository;
use crate::model::{Result, text};

const TEMPLATE_BYTES: usize = 12 * 1024;

/// `commit` is the remote base's, so that no agent can have written what is sent uncensored.
pub fn read(repository: &Repository, remotes: &Remotes, commit: &str) -> Result<Option<String>> {
    for place in remotes.template_places() {
        let folder = place.rsplit_once('/').map(|(folder, _)| format!("{folder}/"));
        let list = repository.git_at_top("ls-tree").args(["-z", commit, "--"]);
        let listing = list.args(folder).run()?;
        for entry in path::fields(&listing).map(String::from_utf8_lossy) {
            let Some((about, name)) = entry.split_once('\t') else { continue };
            let name = name.to_lowercase();
            let is_it = matches!(name.strip_prefix(place), Some("" | ".md" | ".txt"));
            if let (true, Some((_, blob))) = (is_it, about.split_once(" blob ")) {
                let bytes = repository.git("cat-file").args(["blob", blob]).run()?;
                let whole = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
                return Ok(Some(text::abridged(whole.trim(), TEMPLATE_BYTES, "see the template")));
            }
        }
    }
    Ok(None)
}
