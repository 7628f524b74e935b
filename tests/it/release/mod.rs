//! What release 9a89d18 offered and stored still works. Its samples are never edited.

mod resumed;
mod rust_api;
mod surface;

use std::path::{Path, PathBuf};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/v1/release").join(name)
}
