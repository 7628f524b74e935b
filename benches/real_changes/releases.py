"""Releases of packages from the registries, and a repository that holds two of them."""
import json
import re
import shutil
import subprocess
import tarfile
import urllib.parse
import urllib.request
from pathlib import Path

# Written by the act of publishing, and no part of anybody's change.
PUBLISHED = ["PKG-INFO", "*.egg-info", ".cargo_vcs_info.json", "Cargo.toml.orig", "Cargo.lock"]
IGNORED = "__pycache__\n.pytest_cache\nnode_modules\ntarget\nCargo.lock\nmutants.out*\n"


def get(url: str) -> bytes:
    with urllib.request.urlopen(urllib.request.Request(url, headers={"User-Agent": "autodev-bench"})) as answer:
        return answer.read()


def address(language: str, name: str, version: str) -> str:
    if language == "rust":
        return f"https://static.crates.io/crates/{name}/{name}-{version}.crate"
    if language == "javascript":
        return json.loads(get(f"https://registry.npmjs.org/{name}"))["versions"][version]["dist"]["tarball"]
    index = f"https://pypi.org/simple/{name}/"
    link = re.search(rf'href="([^"]*-{re.escape(version)}\.tar\.gz)[#"]', get(index).decode())
    if not link:
        raise LookupError(f"PyPI has no source of {name} {version}")
    return urllib.parse.urljoin(index, link[1])


def unpacked(cache: Path, language: str, name: str, version: str) -> Path:
    folder = cache / f"{language}-{name.replace('/', '-')}-{version}"
    if not folder.exists():
        archive = cache / f"{folder.name}.tgz"
        archive.write_bytes(get(address(language, name, version)))
        with tarfile.open(archive) as files:
            files.extractall(folder, filter="data")
    return next(folder.iterdir())


def git(folder: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=bench@autodev.invalid", "-c", "commit.gpgSign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def repository(folder: Path, releases: list[Path]) -> None:
    """Makes a commit of each release."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    (folder / ".git/info/exclude").write_text(IGNORED)
    for release in releases:
        git(folder, "rm", "-rq", "--ignore-unmatch", ".")
        leave_out = shutil.ignore_patterns(*PUBLISHED, ".gitignore")
        shutil.copytree(release, folder, ignore=leave_out, dirs_exist_ok=True, copy_function=shutil.copy)
        git(folder, "add", "-A")
        git(folder, "commit", "-qm", release.name)
