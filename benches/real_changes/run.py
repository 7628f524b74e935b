"""Proves real releases, plants bugs in their changed lines, and counts how many of the bugs that
the tests miss lie on a marked line. Usage: run.py AUTODEV [WORD]..., where a word picks changes."""
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
from releases import git, repository, unpacked

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("RELEASES", HERE.parent.parent / "target/releases")).resolve()
PYTHON_PACKAGES = ["pytest", "text-unidecode", "mock"]
NODE_PACKAGES = ["tape", "dequal@2", "@fastify/forwarded@3", "ipaddr.js@2", "ajv@8", "@matteo.collina/tspl"]
# How each runner sums up, to compare with what the proof counted.
PASSED = {"python": r"(\d+) passed", "javascript": r"(?m)^(?:#|ℹ) pass (\d+)", "rust": r"result: \w+\. (\d+) passed"}


@dataclass
class Figures:
    language: str
    planted: int
    missed: int
    found: int
    marked: int
    changed: int
    times: float
    seconds: float
    peer_seconds: float | None


def environment() -> dict[str, str]:
    if not (CACHE / "venv").exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / "venv"], check=True)
        subprocess.run([CACHE / "venv/bin/pip", "install", "-q", *PYTHON_PACKAGES], check=True)
    if not (CACHE / "node_modules").exists():
        subprocess.run(["npm", "install", "-s", "--prefix", CACHE, *NODE_PACKAGES], check=True)
    path = os.pathsep.join([str(CACHE / "venv/bin"), str(CACHE / "node_modules/.bin"), os.environ["PATH"]])
    own = {"AUTODEV_HOME": str(CACHE / "home"), "NODE_PATH": str(CACHE / "node_modules"), "PYTHONDONTWRITEBYTECODE": "1"}
    return {**os.environ, "PATH": path, **own}


def check(command: str, folder: Path, env: dict[str, str]) -> tuple[bool, str, float]:
    began = time.monotonic()
    ended = subprocess.run(["timeout", "60", "bash", "-c", command], cwd=folder, env=env, capture_output=True, text=True)
    return ended.returncode == 0, ended.stdout + ended.stderr, time.monotonic() - began


def prove(autodev: str, command: str, folder: Path, env: dict[str, str]) -> tuple[dict, float]:
    """Gives the report, and the seconds from the start of the mutants' step to the end."""
    (folder / ".autodev").mkdir()
    (folder / ".autodev/config.json").write_text(json.dumps({"checks": [command]}))
    subprocess.run([autodev, "trust", "--yes"], cwd=folder, env=env, check=True, capture_output=True)
    arguments = [autodev, "prove", "--json", "--base", "HEAD^", "--test-changes", "It is a release."]
    with open(folder / ".autodev/report.json", "w+") as report:
        child = subprocess.Popen(arguments, cwd=folder, env=env, stdout=report, stderr=subprocess.PIPE, text=True)
        began = [time.monotonic() for line in child.stderr if line.startswith("Changed lines")]
        child.wait()
        report.seek(0)
        return json.load(report), time.monotonic() - began[0] if began else 0.0


def time_of_cargo_mutants(command: str, folder: Path, env: dict[str, str]) -> float | None:
    if not shutil.which("cargo-mutants"):
        return None
    (folder / ".git/change.diff").write_text(git(folder, "diff", "HEAD^"))
    features = shlex.split(command)[3:]
    began = time.monotonic()
    # In place, so that it too finds the dependencies built.
    arguments = ["cargo", "mutants", "--in-place", "--in-diff", ".git/change.diff", *features]
    said = subprocess.run(arguments, cwd=folder, env=env, capture_output=True, text=True)
    seconds = time.monotonic() - began
    print(f"  cargo-mutants, {seconds:.0f} s: {(said.stdout or said.stderr).strip().splitlines()[-1]}", flush=True)
    return seconds


def measure(autodev: str, language: str, change: dict, command: str, env: dict[str, str]) -> Figures | None:
    name, *versions = change["release"].split()
    folder = CACHE / "work" / re.sub(r"\W", "-", change["release"])
    repository(folder, [unpacked(CACHE, language, name, version) for version in versions])
    if language == "rust":
        subprocess.run(["cargo", "test", "-q", "--no-run"], cwd=folder, env=env, capture_output=True)
    # One run of the checks, as after an edit: dependencies are built, and the changed code is not.
    (folder / change["bugs"][0][0]).touch()
    passes, output, usual = check(command, folder, env)
    report, seconds = prove(autodev, command, folder, env)
    if not passes or report.get("refusal", "an error"):
        print(f"{change['release']}: left out. {report.get('headline', report)}", flush=True)
        return None
    marks = {(gap["path"], line) for gap in report["gaps"] for a, b in gap.get("lines", []) for line in range(a, b + 1)}
    missed = found = 0
    for path, line, text, slip in change["bugs"]:
        original = (folder / path).read_text()
        lines = original.split("\n")
        assert text in lines[line - 1], f"{change['release']}: {path}:{line} has no {text}"
        lines[line - 1] = lines[line - 1].replace(text, slip, 1)
        (folder / path).write_text("\n".join(lines))
        if check(command, folder, env)[0]:
            missed += 1
            found += (path, line) in marks
            print(f"  {'marked' if (path, line) in marks else 'NOT marked'}: {path}:{line}")
        (folder / path).write_text(original)
    # Only the product's code counts, since nobody reads a test or a changelog to find these bugs.
    rows = [row.split("\t") for row in git(folder, "diff", "-w", "--numstat", "HEAD^").splitlines()]
    code = {path: int(added) for added, _, path in rows if re.search(r"\.(py|js|rs)$", path) and "test" not in path}
    marked = sum(path in code for path, _ in marks)
    counted = sum(int(count) for count in re.findall(PASSED[language], output))
    alarms = [gap["kind"] for gap in report["gaps"] if gap["kind"] != "untested"] + ["doubt"] * len(report["doubts"])
    print(
        f"{change['release']}: {found} of {missed} missed bugs on {marked} of {sum(code.values())} lines, "
        f"{seconds / usual:.1f} times {usual:.1f} s; {(report['tests'] or {}).get('passed')} tests of {counted} {alarms}",
        flush=True,
    )
    peer = time_of_cargo_mutants(command, folder, env) if language == "rust" else None
    return Figures(language, len(change["bugs"]), missed, found, marked, sum(code.values()), seconds / usual, seconds, peer)


def summarise(name: str, all: list[Figures]) -> bool:
    def total(field: str) -> float:
        return sum(getattr(one, field) or 0 for one in all)

    found, marked = total("found") / max(total("missed"), 1), total("marked") / total("changed")
    times = statistics.median(one.times for one in all)
    print(
        f"{name}: {len(all)} changes, {total('planted')} bugs, {total('missed')} missed by the tests, "
        f"{total('found')} of those on a marked line ({found:.0%}, aim 90%); {total('marked')} of {total('changed')} "
        f"lines marked ({marked:.0%}, aim 20%); median {times:.1f} times one run (aim 10)"
    )
    if name == "rust" and total("peer_seconds"):
        print(f"  {total('seconds'):.0f} s in all, and cargo-mutants --in-diff {total('peer_seconds'):.0f} s")
    return found >= 0.9 and marked <= 0.2 and times <= 10


def main() -> int:
    autodev, words = str(Path(sys.argv[1]).resolve()), sys.argv[2:]
    CACHE.mkdir(parents=True, exist_ok=True)
    changes, env, results = tomllib.loads((HERE / "changes.toml").read_text()), environment(), []
    for language, usual in changes["checks"].items():
        for change in changes[language]:
            if not words or any(word in f"{language} {change['release']}" for word in words):
                results.append(measure(autodev, language, change, change.get("check", usual), env))
    results = [one for one in results if one]
    for language in dict.fromkeys(one.language for one in results):
        summarise(language, [one for one in results if one.language == language])
    return 0 if results and summarise("all", results) else 1


sys.exit(main())
