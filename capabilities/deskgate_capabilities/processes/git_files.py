"""What git needs in a sandbox. The person's own config is left out, since it may hold tokens."""

import functools
import os
import re
import shlex
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from deskgate_capabilities.files.names import is_within
from deskgate_capabilities.processes.command import Command
from deskgate_capabilities.processes.fences import IN_A_PACKAGE
from deskgate_capabilities.processes.surroundings import SETUP

GIT_CONFIG = f"{SETUP}/gitconfig"

_IGNORED, _MONITOR = f"{SETUP}/gitignore", f"{SETUP}/gitmonitor"
_PASSED_ON = (
    r"^(user\.(name|email)|init\.defaultbranch|core\.(autocrlf|eol|excludesfile)"
    r"|pull\.(rebase|ff))$"
)
_MOST_PATHSPECS = 1000
_LARGEST_INDEX_BYTES = 32 * 1024 * 1024


def git_setup(
    git: str, command: Command, home: str, unreadable: Iterable[str]
) -> tuple[dict[str, bytes], str]:
    """Files for the sandbox by their paths, and shell lines to run before the command."""
    if not git:
        return {}, ""
    cwd = command.launch.cwd
    top = next((str(up) for up in (cwd, *Path(cwd).parents) if os.path.lexists(f"{up}/.git")), cwd)
    hidden = [path[len(top) + 1 :] for path in unreadable if is_within(path, top) and path != top]
    settings = _own_settings(git, cwd, home)
    ignore_file = settings.get("core.excludesfile", "~/.config/git/ignore")
    ignored = _own_patterns(re.sub(r"^~", lambda _: home, ignore_file))
    # `git add -A` would stop at the first file that it cannot read.
    patterns = (re.sub(r"[\\*?\[ ]", r"\\\g<0>", path) for path in hidden if "\n" not in path)
    files = {_IGNORED: ignored + os.fsencode("".join(f"\n/{each}" for each in patterns))}
    settings["core.excludesfile"] = _IGNORED
    preparation = ""
    if tracked := _maybe_tracked(top, hidden):
        settings["core.fsmonitor"] = f"/bin/sh {_MONITOR}"
        files[_MONITOR], preparation = _passing_over(git, top, tracked)
    files[GIT_CONFIG] = os.fsencode("".join(_setting(*each) for each in settings.items()))
    return files, preparation


def _maybe_tracked(top: str, hidden: list[str]) -> list[str]:
    """A cheap guess, so that most commands need not wait for git."""
    hidden = sorted(path for path in hidden if not IN_A_PACKAGE.search(path))[:_MOST_PATHSPECS]
    index = f"{top}/.git/index"
    if not hidden or os.path.islink(index) or not _is_plain_directory(f"{top}/.git"):
        return hidden if os.path.lexists(f"{top}/.git") else []  # a worktree's index is elsewhere
    entries = b""
    if os.path.isfile(index):
        with suppress(OSError), open(index, "rb") as file:
            entries = file.read(_LARGEST_INDEX_BYTES)
    is_abbreviated = entries.startswith(b"DIRC\0\0\0\4")
    return [path for path in hidden if is_abbreviated or os.fsencode(path) in entries]


def _is_plain_directory(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _passing_over(git: str, top: str, hidden: list[str]) -> tuple[bytes, str]:
    """A file system monitor for git, and the lines that make git believe it.

    Git stops at a tracked file that it cannot read, but does not look at one that its monitor
    calls unchanged. This one names every other file as changed. Unlike assume-unchanged, its
    marks in the index mean nothing to git outside the sandbox.
    """
    run = shlex.join([git, "-C", top, "-c", "core.hooksPath=/dev/null"])
    these = shlex.join(f":(literal){path}" for path in hidden)
    others = shlex.join(f":(exclude,literal){path}" for path in hidden)
    monitor = (
        f'[ "$(pwd -P)" = {shlex.quote(top)} ] || exit 1\n'
        f"printf 'deskgate\\0' && exec {run} -c core.fsmonitor= ls-files -z -- {others}\n"
    )
    unmarked = f"{run} ls-files -z -f -- {these} | sed -zn 's/^H //p'"
    marking = f"{unmarked} | xargs -0r {run} update-index --fsmonitor-valid --"
    # A monitor of the repository's own would believe the marks outside too.
    is_ours = f"{run} config core.fsmonitor | grep -qF {_MONITOR}"
    return os.fsencode(monitor), f"({is_ours} && {marking}) </dev/null >/dev/null 2>&1"


def _own_settings(git: str, cwd: str, home: str) -> dict[str, str]:
    saved_at = []
    for name in (".gitconfig", ".config/git/config"):
        with suppress(OSError):
            saved_at.append(os.stat(f"{home}/{name}").st_mtime_ns)
    # Included files are not watched, so an answer is also dropped after a few seconds.
    version = (*saved_at, int(time.monotonic() / 10))
    return dict(_settings(git, cwd, home, version)) if saved_at else {}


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
