"""Chooses the entries of a tree that a glob asks for and .gitignore does not skip."""

import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress

from deskgate.errors import CallError
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.opening import Directory
from deskgate_capabilities.files.patterns import Level, compile_patterns
from deskgate_capabilities.files.walk import Skipped, Visit, readable_tree

_MOST_ALTERNATIVES = 256
_LARGEST_IGNORE_FILE_BYTES = 256 * 1024
_BRACES = re.compile(r"(?<!\\)\{([^{}]*,[^{}]*)\}")
_ENDS_IN_A_NAME = re.compile(r"(^|/)[^/*?\[]+/?$")

Ignoring = tuple[Level, ...]  # one for each ignore file in force, the nearest first


def compile_glob(glob: str, *, contents: bool = False) -> Level:
    """A glob as a gitignore pattern with braces. A leading ! takes everything else.

    With `contents`, one that ends in a directory's plain name also takes what that holds.
    """
    excluding = glob.startswith("!")
    globs, waiting = [], [glob.removeprefix("!")]
    while waiting:
        pattern = waiting.pop()
        if braces := _BRACES.search(pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            waiting += [before + choice + after for choice in braces[1].split(",")]
        else:
            globs.append(re.sub(r"^\./", "/", re.sub(r"^(?=[#!])", r"\\", pattern)))
        if len(globs) + len(waiting) > _MOST_ALTERNATIVES:
            raise CallError("too_large", f"A glob has at most {_MOST_ALTERNATIVES} alternatives.")
    if any(".." in each.split("/") for each in globs):
        raise CallError(
            "invalid", "A glob only looks below `path`. Change that, and drop the `..`."
        )
    if excluding:
        return compile_patterns(["*", *(f"!{each}" for each in globs)])
    if contents:
        named = [each.rstrip("/") for each in globs if _ENDS_IN_A_NAME.search(each)]
        globs += [f"{each}/**" if "/" in each else f"**/{each}/**" for each in named]
    return compile_patterns(globs)


def select(
    guard: Guard, start: Place, glob: Level, ignored: bool, skipped: Skipped
) -> Iterator[tuple[Visit, list[str]]]:
    """Each directory with the sorted names in it that match."""
    inherited: dict[str, tuple[Level, Ignoring]] = {
        "": (glob, () if ignored else _ignoring_above(guard, start))
    }
    for visit in readable_tree(start, skipped):
        level, ignoring = inherited.pop(visit.prefix)
        entries = visit.entries
        if not ignored:
            ignoring = _with_own_files(visit.directory, entries, ignoring)
            for name in _ignored(visit, ignoring):
                del entries[name]
                skipped.add("ignored", visit.prefix + name)
        names = level.candidates(entries)
        if not level.is_plain:
            names = {name for name in names if level.matches(name, entries[name] == "directory")}
        yield visit, sorted(names)
        for name in [name for name, kind in entries.items() if kind == "directory"]:
            if (below := level.enter(name)).is_empty or level.matches(name, True) is False:
                del entries[name]
            else:
                inherited[f"{visit.prefix}{name}/"] = below, _entered(ignoring, name)


def _ignored(visit: Visit, ignoring: Ignoring) -> list[str]:
    verdicts = {".git": True} if ".git" in visit.entries else {}
    for level in ignoring:
        for name in level.candidates(visit.entries).difference(verdicts):
            if (verdict := level.matches(name, visit.entries[name] == "directory")) is not None:
                verdicts[name] = verdict
    return sorted(name for name, verdict in verdicts.items() if verdict)


def _ignoring_above(guard: Guard, start: Place) -> Ignoring:
    """What the ignore files between the exposed folder and `start` say about it."""
    path = start.roots[0].route().real
    ignoring: Ignoring = ()
    for name in filter(None, start.inside.split("/")):
        with suppress(OSError), Directory(path) as directory:
            place = guard.place_at(path, is_directory=True)
            names = [
                each
                for each in (".git", ".gitignore")
                if directory.status(each) and _may_read(place.child(each, each == ".git"))
            ]
            ignoring = _with_own_files(directory, names, ignoring)
        # Whoever starts inside an ignored directory wants to see what it holds.
        is_ignored = any(level.matches(name, True) for level in ignoring)
        path, ignoring = os.path.join(path, name), () if is_ignored else _entered(ignoring, name)
    return ignoring


def _may_read(place: Place) -> bool:
    return not place.hidden and place.decision("files.read") != "deny"


def _with_own_files(directory: Directory, names: Container[str], above: Ignoring) -> Ignoring:
    if ".git" in names:
        above = ()  # a repository is not subject to the one around it
        with suppress(OSError), directory.enter(".git") as git, git.enter("info") as info:
            above = (_read_patterns(info, "exclude"),)
    if ".gitignore" in names:
        with suppress(OSError):
            return (_read_patterns(directory, ".gitignore"), *above)
    return above


def _read_patterns(directory: Directory, name: str) -> Level:
    with directory.open(name) as file:
        content = file.read(_LARGEST_IGNORE_FILE_BYTES)
    if len(content) == _LARGEST_IGNORE_FILE_BYTES:
        content = content.rpartition(b"\n")[0]  # half a pattern would match too much
    return compile_patterns(content.decode("utf-8-sig", "surrogateescape").splitlines())


def _entered(ignoring: Ignoring, name: str) -> Ignoring:
    return tuple(below for level in ignoring if not (below := level.enter(name)).is_empty)
