"""The folders and the few verbs that every step of a build uses."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECIPES = Path(__file__).with_name("recipes")
BUILD = ROOT / "build"
DIST = ROOT / "dist"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def run(program: str | Path, *arguments: str | Path) -> str:
    """Returns what the program printed."""
    if not (found := shutil.which(program)):
        sys.exit(f"Building a package needs {program} on PATH. See docs/packages.md.")
    done = subprocess.run([found, *arguments], cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{done.stdout}The build failed at: {program} {' '.join(map(str, arguments))}")
    return done.stdout


def write(path: Path, content: str | bytes, *, executable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(0o755 if executable else 0o644)


def recipe(name: str) -> str:
    return (RECIPES / name).read_text(encoding="utf-8")


def remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def remove_matching(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        remove(*folder.glob(pattern))


def keep_only(folder: Path, patterns: str) -> None:
    kept = {path for pattern in patterns.split() for path in folder.glob(pattern)}
    remove(*set(folder.glob("*")) - kept)
