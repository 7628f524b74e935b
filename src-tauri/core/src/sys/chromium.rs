//! The user's installed Chrome or Chromium, and whether one has a profile open.

use std::env;
use std::path::{Path, PathBuf};

use crate::model::{Error, Result};

/// Chrome is first, because Chromium may be a snap, which cannot reach `~/.autodev`.
const PROGRAMS: &[&str] = &[
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Google\Chrome\Application\chrome.exe",
];

pub fn locate() -> Result<PathBuf> {
    let hint = "Install Chrome or Chromium, or set AUTODEV_BROWSER to the path of its program.";
    if let Some(chosen) = env::var_os("AUTODEV_BROWSER").filter(|chosen| !chosen.is_empty()) {
        return which::which_global(&chosen).map_err(|_| {
            let message = format!("AUTODEV_BROWSER is {}, which cannot be run.", chosen.display());
            Error::not_found(message, hint)
        });
    }
    PROGRAMS.iter().find_map(|program| which::which(program).ok()).ok_or_else(|| {
        Error::not_found("The browser tools need Chrome or Chromium, and neither was found.", hint)
    })
}

/// As root the browser refuses to start with its sandbox. Everybody else keeps it.
pub fn can_be_sandboxed() -> bool {
    #[cfg(unix)]
    return !rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    true
}

/// Asks as the browser itself does, so that what a crashed one left behind does not count.
pub fn has_open(profile: &Path) -> bool {
    #[cfg(unix)]
    return std::fs::read_link(profile.join("SingletonSocket"))
        .and_then(std::os::unix::net::UnixStream::connect)
        .is_ok();
    #[cfg(not(unix))]
    profile.join("lockfile").exists()
}

/// Removes the lock of a browser that is gone. The browser judges that lock by its pid, which
/// another process may have by now.
pub fn clear_stale_lock(profile: &Path) -> Result<()> {
    if !has_open(profile) {
        for name in ["SingletonLock", "SingletonSocket", "SingletonCookie"] {
            super::disk::remove_file(&profile.join(name))?;
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;
    use std::os::unix::net::UnixListener;

    use super::*;

    #[test]
    fn a_lock_is_cleared_only_when_its_socket_is_dead() {
        let folder = tempfile::tempdir().unwrap();
        let (profile, socket) = (folder.path(), folder.path().join("socket"));
        symlink(format!("host-{}", std::process::id()), profile.join("SingletonLock")).unwrap();
        symlink(&socket, profile.join("SingletonSocket")).unwrap();
        let _browser = UnixListener::bind(&socket).unwrap();
        clear_stale_lock(profile).unwrap();
        assert!(profile.join("SingletonLock").is_symlink());
        std::fs::remove_file(socket).unwrap();
        clear_stale_lock(profile).unwrap();
        assert!(!profile.join("SingletonLock").is_symlink());
    }
}
