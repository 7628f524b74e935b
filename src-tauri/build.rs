//! Builds the web app that both programs embed.

fn main() {
    println!("cargo:rerun-if-env-changed=AUTODEV_UI_DIST");
    let dist = std::env::var("AUTODEV_UI_DIST").unwrap_or_default();
    println!("cargo:rustc-env=AUTODEV_UI={dist}");
}
