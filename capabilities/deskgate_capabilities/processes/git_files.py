"""What git needs in a confined command's private home. The person's own config may hold tokens."""

import functools
import os
import re
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from deskgate_capabilities.files.names import is_within

_PASSED_ON = (
    r"^(user\.(name|email)|init\.defaultbranch|core\.(autocrlf|eol|excludesfile)"
    r"|pull\.(rebase|ff))$"
)
_IGNORE_FILE = ".config/git/ignore"


def git_files(git: str, cwd: str, home: str, unreadable: Iterable[str]) -> dict[str, bytes]:
    """By path within the home: who commits, and what is ignored."""
    saved_at = []
    for name in (".gitconfig", ".config/git/config"):
        with suppress(OSError):
            saved_at.append(os.stat(f"{home}/{name}").st_mtime_ns)
    # Included files are not watched, so an answer is also dropped after a few seconds.
    version = (*saved_at, int(time.monotonic() / 10))
    settings = dict(_settings(git, cwd, home, version)) if saved_at else {}
    ignore_file = settings.pop("core.excludesfile", f"~/{_IGNORE_FILE}")
    ignored = _own_patterns(re.sub(r"^~", lambda _: home, ignore_file))
    # `git add -A` would stop at the first file that it cannot read.
    ignored += os.fsencode("".join(f"\n{each}" for each in _patterns_for(unreadable, cwd)))
    config = os.fsencode("".join(_setting(*each) for each in settings.items()))
    return {name: text for name, text in ((".gitconfig", config), (_IGNORE_FILE, ignored)) if text}


@functools.lru_cache(32)
def _settings(git: str, cwd: str, home: str, version: object) -> dict[str, str]:
    # In `cwd`, because a conditional include may give this project its own identity.
    command = [git, "config", "--global", "--includes", "--null", "--get-regexp", _PASSED_ON]
    try:
        answer = subprocess.run(
            command, cwd=cwd, env={"HOME": home}, input=b"", capture_output=True, timeout=5
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    entries = (each.partition("\n") for each in os.fsdecode(answer.stdout).split("\0"))
    return {key: value for key, _, value in entries if value}


def _setting(key: str, value: str) -> str:
    section, name = key.split(".")
    quoted = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'[{section}]\n\t{name} = "{quoted}"\n'


def _own_patterns(path: str) -> bytes:
    real = Path(os.path.realpath(path))
    # By its name, so that the setting cannot be used to copy just any file in.
    if os.path.isabs(path) and re.search("ignore|exclude", real.name):
        with suppress(OSError):
            return real.read_bytes() if real.is_file() else b""
    return b""


def _patterns_for(paths: Iterable[str], cwd: str) -> list[str]:
    upwards = map(str, (cwd, *Path(cwd).parents))
    top = next((each for each in upwards if os.path.lexists(f"{each}/.git")), cwd)
    inside = (os.path.relpath(path, top) for path in paths if is_within(path, top))
    return ["/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", path) for path in inside if "\n" not in path]
