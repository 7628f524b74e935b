//! The two disks of a night, which can be filled.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use crate::support::Sandbox;

#[derive(Clone, Copy, Debug)]
pub enum Disk {
    State,
    Repository,
}

pub enum Disks {
    /// A small tmpfs each. It takes a mount namespace, which `make soak` has and CI may not.
    Real { state: PathBuf, repository: PathBuf },
    /// While this file exists, all of AutoDev's own writes fail as on a full disk.
    Injected(PathBuf),
}

/// The disk has room again once this is dropped.
pub struct Filled(PathBuf);

impl Disks {
    pub fn new(sandbox: &mut Sandbox, real: bool) -> Self {
        if !real {
            let flag = sandbox.scratch.join("full");
            sandbox.env.insert("AUTODEV_TEST_FAULT".into(), format!("full:{}", flag.display()));
            return Self::Injected(flag);
        }
        let script = r#"mv "$0" "$0.old" && mkdir "$0" && mount -t tmpfs -o size=24m,mode=755 soak "$0" &&
            cp -a "$0.old/." "$0""#;
        for folder in [&sandbox.home, &sandbox.project] {
            assert!(
                Command::new("sh").args(["-c", script]).arg(folder).status().unwrap().success()
            );
        }
        Self::Real { state: sandbox.home.clone(), repository: sandbox.project.clone() }
    }

    /// Leaves `pages` of 4 KiB free, so that a write can also fail halfway.
    pub fn fill(&self, disk: Disk, pages: u64) -> Filled {
        let filler = match (self, disk) {
            (Self::Injected(flag), _) => {
                fs::write(flag, "").unwrap();
                return Filled(flag.clone());
            }
            (Self::Real { state, .. }, Disk::State) => state.join("filler"),
            (Self::Real { repository, .. }, Disk::Repository) => repository.join(".git/filler"),
        };
        let mut file = File::create(&filler).unwrap();
        let full = std::io::copy(&mut std::io::repeat(0), &mut file).unwrap_err();
        assert_eq!(full.kind(), std::io::ErrorKind::StorageFull);
        file.set_len(file.metadata().unwrap().len() - pages * 4096).unwrap();
        Filled(filler)
    }
}

impl Drop for Filled {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

impl Drop for Disks {
    fn drop(&mut self) {
        if let Self::Real { state, repository } = self {
            let _ = Command::new("umount").arg("--lazy").args([&state, &repository]).status();
            let _ = state.parent().map(fs::remove_dir_all);
        }
    }
}
