//! What each release offered and stored still works. Its samples are never edited.

mod resumed;
mod surface;

use std::path::{Path, PathBuf};

fn sample(version: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/{version}/release/{name}"))
}
