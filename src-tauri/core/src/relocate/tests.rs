use std::fs;
use std::os::unix::fs::symlink;

use super::*;

fn moving(from: &Path, to: &Path) -> Relocation {
    let mut relocation = Relocation::new(to);
    relocation.add(from, to);
    relocation
}

#[test]
fn only_whole_paths_into_the_checkout_are_moved() {
    let relocation = moving(Path::new("/app"), Path::new("/app/.home/task"));
    let moved =
        |text: &str| relocation.text(text.as_bytes()).map(|it| String::from_utf8(it).unwrap());
    for text in [
        "/app",
        "/app/bin:/usr/bin:/app",
        "-I/app/src -L /app",
        "sqlite:////app/db",
        "['/app']",
        "#!/app/python",
    ] {
        assert_eq!(moved(text), Some(text.replace("/app", "/app/.home/task")));
    }
    for text in
        ["/app-2", "/apple", "/usr/src/app", "http://app:80", "./app", "/app/.home/task/bin"]
    {
        assert_eq!(moved(text), None, "{text}");
    }
}

/// A folder with the checkout `old` in it, and the way from there to `new`.
fn scene() -> (tempfile::TempDir, PathBuf, Relocation) {
    let folder = tempfile::tempdir().unwrap();
    let base = folder.path().canonicalize().unwrap();
    fs::create_dir(base.join("old")).unwrap();
    let relocation = moving(&base.join("old"), &base.join("deep/new"));
    (folder, base, relocation)
}

fn put(file: &Path, text: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

#[test]
fn copied_links_lead_into_the_new_checkout_or_where_they_led() {
    let (_folder, base, relocation) = scene();
    let (old, new) = (base.join("old/node_modules"), base.join("deep/new/node_modules"));
    fs::create_dir_all(base.join("old/packages/a")).unwrap();
    fs::create_dir(&old).unwrap();
    symlink(base.join("old/packages/a"), base.join("linked-globally")).unwrap();
    let cases = [
        (PathBuf::from("../packages/a"), PathBuf::from("../packages/a")),
        (base.join("old/packages/a"), base.join("deep/new/packages/a")),
        (PathBuf::from("../../linked-globally"), base.join("deep/new/packages/a")),
        (PathBuf::from("../../beside"), base.join("beside")),
    ];
    for (n, (target, _)) in cases.iter().enumerate() {
        symlink(target, old.join(n.to_string())).unwrap();
    }
    relocation.copy(&old, &new, &|_| true).unwrap();
    for (n, (_, expected)) in cases.iter().enumerate() {
        assert_eq!(fs::read_link(new.join(n.to_string())).unwrap(), *expected);
    }
}

#[test]
fn a_virtualenv_behind_a_link_is_copied_and_may_know_the_checkout_by_another_name() {
    let (_folder, base, relocation) = scene();
    let (shared, new) = (base.join("shared"), base.join("deep/new/.venv"));
    let pth = "lib/python3.12/site-packages/calc.pth";
    symlink(&base, base.join("alias")).unwrap();
    put(&shared.join("pyvenv.cfg"), "");
    put(&shared.join("bin/pytest"), format!("#!{}/bin/python\n", shared.display()));
    put(&shared.join(pth), format!("{}/alias/old/src\n", base.display()));
    symlink(&shared, base.join("old/.venv")).unwrap();
    relocation.copy(&base.join("old/.venv"), &new, &|_| true).unwrap();
    let read = |file: PathBuf| fs::read_to_string(file).unwrap();
    assert_eq!(read(new.join(pth)), format!("{}/deep/new/src\n", base.display()));
    assert_eq!(read(new.join("bin/pytest")), format!("#!{}/bin/python\n", new.display()));
    assert!(read(shared.join(pth)).contains("alias/old"));
}

#[test]
fn a_configured_build_is_rewritten_and_loses_the_programs_that_name_the_original() {
    let (_folder, base, relocation) = scene();
    let (old, new) = (base.join("old/build"), base.join("deep/new/build"));
    put(
        &old.join("CMakeCache.txt"),
        format!("CMAKE_HOME_DIRECTORY:INTERNAL={}/old\n", base.display()),
    );
    put(&old.join("sums"), format!("\0{}/lib\0", old.display()));
    put(&old.join("data.bin"), "\0");
    assert_eq!(relocation.copy(&old, &new, &|_| true).unwrap(), [new.join("sums")]);
    assert!(fs::read_to_string(new.join("CMakeCache.txt")).unwrap().ends_with("/deep/new\n"));
    assert!(new.join("data.bin").exists() && !new.join("sums").exists());
}
