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
        if os.path.isdir(top / ".git")
        for hook in map(folded_path, _hooks(str(top)))
    )


def hook_directories(top: str) -> list[str]:
    """Where the repository at `top` looks for hooks, before following links."""
    named: list[bytes] = []
    if os.path.isfile(config := os.path.join(top, ".git", "config")):
        with suppress(OSError), open(config, "rb") as file:
            named = _HOOKS_PATH.findall(file.read(_LONGEST_CONFIG))
    paths = [os.path.expanduser(os.fsdecode(each)) for each in named]
    return [os.path.join(top, each) for each in (os.path.join(".git", "hooks"), *paths)]


def _hooks(top: str) -> Iterator[str]:
    for directory in hook_directories(top):
        links = []
        with suppress(OSError), os.scandir(directory) as entries:
            links = [entry.path for entry in entries if entry.is_symlink()]
        for route in map(follow, [directory, *links]):
            yield from (route.real, *route.aliases)
