//! Folders laid over each other with Linux's overlay file system, and folding one into the next.
//!
//! Bubblewrap's own overlays take version 0.11, and flush the whole disk when they are unmounted.
//! So a first bubblewrap gives `autodev internal layers` a namespace to mount them in, and that
//! starts the second, which confines.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::Path;

use super::rules::{Rule, View};
use crate::sys::copy;

const NEXT: &str = "+";

/// The arguments of the first bubblewrap, up to the second. Empty if `view` has no layer.
pub(super) fn arguments(view: &View, autodev: &Path) -> Vec<OsString> {
    let mut folders = Vec::<OsString>::new();
    for rule in view.places.values() {
        if let Rule::Layer { upper, lower } = rule {
            folders.extend([upper].into_iter().chain(lower).map(Into::into).chain([NEXT.into()]));
        }
    }
    if folders.is_empty() {
        return folders;
    }
    let namespace = "--die-with-parent --dev-bind / / --cap-add ALL --".split(' ').map(Into::into);
    let program = [autodev.into(), "internal".into(), "layers".into()];
    namespace.chain(program).chain(folders).chain(["--".into()]).collect()
}

/// Mounts each group of `folders` on its first, which takes the writes. Then becomes `argv`.
#[cfg(target_os = "linux")]
pub fn mount_and_run(folders: &[OsString], argv: &[OsString]) -> io::Result<i32> {
    use std::os::unix::process::CommandExt;

    let (program, arguments) = argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    for (upper, lower) in folders.split(|it| it == NEXT).filter_map(<[_]>::split_first) {
        // The user's folder may be on a file system that takes no layer. The cache is then cold.
        let kept = &lower[..lower.len().saturating_sub(1)];
        if let Err(cause) = mount(upper.as_ref(), lower)
            && (kept.is_empty() || mount(upper.as_ref(), kept).is_err())
        {
            let folder = lower.last().unwrap_or(upper).display();
            return Err(io::Error::other(format!("cannot lay a folder over {folder}: {cause}")));
        }
    }
    // Bubblewrap refuses to start with capabilities that it did not ask for.
    rustix::thread::clear_ambient_capability_set()?;
    Err(std::process::Command::new(program).args(arguments).exec())
}

#[cfg(target_os = "linux")]
fn mount(upper: &Path, lower: &[OsString]) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    // A volatile overlay leaves its work folder unfit for another.
    let work = tempfile::tempdir_in(upper.parent().unwrap_or(upper))?.keep();
    let folders = [upper, &work].into_iter().chain(lower.iter().map(Path::new));
    let open = folders.map(fs::File::open).collect::<io::Result<Vec<_>>>()?;
    // By descriptor, since the options have no room for a name with a comma or a colon.
    let names = Vec::from_iter(open.iter().map(|it| format!("/proc/self/fd/{}", it.as_raw_fd())));
    let options = format!(
        "upperdir={},workdir={},lowerdir={},userxattr,volatile,index=off,xino=off",
        names[0],
        names[1],
        names[2..].join(":")
    );
    let (options, flags) = (std::ffi::CString::new(options)?, rustix::mount::MountFlags::empty());
    Ok(rustix::mount::mount("overlay", upper, "overlay", flags, &*options)?)
}

/// Moves what is in `upper` into `lower`, so that `lower` alone shows what the two did together.
pub fn fold(upper: &Path, lower: &Path) -> io::Result<()> {
    let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|it| it.is_dir());
    // Go makes its folders read-only, and such a folder can neither move nor take an entry.
    #[cfg(unix)]
    for folder in [upper, lower].into_iter().filter(|it| is_folder(it)) {
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    match (is_folder(upper), is_folder(lower)) {
        (true, true) if !is_opaque(upper) => {
            let entries = fs::read_dir(upper)?.collect::<io::Result<Vec<_>>>()?;
            return entries.iter().try_for_each(|it| fold(&it.path(), &lower.join(it.file_name())));
        }
        (_, true) => copy::remove(lower)?,
        (true, false) => crate::sys::disk::remove_file(lower)?,
        (false, false) => {}
    }
    fs::rename(upper, lower)
}

/// Whether the folder was made anew, in the place of one below it.
fn is_opaque(_folder: &Path) -> bool {
    #[cfg(target_os = "linux")]
    {
        let mut mark = [0_u8; 1];
        rustix::fs::lgetxattr(_folder, "user.overlay.opaque", &mut mark).is_ok() && mark == *b"y"
    }
    #[cfg(not(target_os = "linux"))]
    false
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::rules::tests::tree;
    use super::*;

    #[test]
    fn folding_keeps_both_and_follows_no_link() {
        let (_folder, top) = tree(&["upper/a/new", "upper/b/file", "lower/a/old", "outside/"]);
        std::os::unix::fs::symlink(top.join("outside"), top.join("lower/b")).unwrap();
        fold(&top.join("upper"), &top.join("lower")).unwrap();
        assert!(["a/new", "a/old", "b/file"].iter().all(|it| top.join("lower").join(it).exists()));
        assert!(!top.join("outside/file").exists());
    }
}
