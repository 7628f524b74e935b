//! The least that a Tauri app can be. The app's opening is set against this window of its size.

use std::borrow::Cow;

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, WebviewUrl, WebviewWindowBuilder, Wry};

/// The page notes its own first frame, which can come before WebDriver is ready to ask.
const NOTE_THE_PAINT: &str = "window.painted = new Promise((resolve) => addEventListener('load',
    () => requestAnimationFrame(() => requestAnimationFrame(() => resolve(Date.now())))))";

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .setup(|app| {
            let window = WebviewWindowBuilder::new(app, "empty", WebviewUrl::default());
            window.inner_size(1200.0, 820.0).initialization_script(NOTE_THE_PAINT).build()?;
            Ok(())
        })
        .run(tauri::generate_context!(assets = Page))
}

struct Page;

impl Assets<Wry> for Page {
    fn get(&self, _: &AssetKey) -> Option<Cow<'_, [u8]>> {
        Some(Cow::Borrowed(b"<!doctype html><p>Empty</p>"))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
