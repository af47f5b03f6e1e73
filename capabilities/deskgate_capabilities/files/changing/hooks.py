"""Finds git hooks that live under an ordinary name, as `scripts/check` or `tools/hooks/` may."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from deskgate_capabilities.files.links import follow
from deskgate_capabilities.files.names import folded_path, is_within

_HOOKS_PATH = re.compile(rb'^\s*hookspath\s*=\s*"?([^"#;\r\n]*[^"#;\s])', re.IGNORECASE | re.M)
_LONGEST_CONFIG = 1024 * 1024


def touches_a_hook(path: str) -> bool:
    """Whether `path` is, holds or lies in a hook of a repository that it belongs to."""
    folded = folded_path(path)
    return any(
        is_within(folded, hook) or is_within(hook, folded)
        for top in Path(path).parents
        if os.path.isdir(git := os.path.join(top, ".git"))
        for hook in map(folded_path, _hooks(str(top), git))
    )


def _hooks(top: str, git: str) -> Iterator[str]:
    directories = [os.path.join(git, "hooks")]
    if os.path.isfile(config := os.path.join(git, "config")):
        with suppress(OSError), open(config, "rb") as file:
            for named in _HOOKS_PATH.findall(file.read(_LONGEST_CONFIG)):
                directories.append(os.path.join(top, os.path.expanduser(os.fsdecode(named))))
    for directory in directories:
        links = []
        with suppress(OSError), os.scandir(directory) as entries:
            links = [entry.path for entry in entries if entry.is_symlink()]
        for route in map(follow, [directory, *links]):
            yield from (route.real, *route.aliases)
