"""Finds the program that a command names."""

import os
import sys
from collections.abc import Iterable

from deskgate.errors import CallError
from deskgate_capabilities.files.links import follow
from deskgate_capabilities.files.names import folded_path, is_within

_BATCH_SYNTAX = frozenset('&|<>^%!"\r\n')


def find_program(name: str, cwd: str, path: str) -> str | None:
    """Its absolute path. A link at the end is kept: a venv's `python` is one, and must stay so."""
    folders = [""] if os.path.dirname(name) else path.split(os.pathsep)
    for folder in folders:
        for ending in _endings(name):
            candidate = os.path.join(cwd, folder, os.path.expanduser(name) + ending)
            if os.path.normpath(candidate).startswith("\\\\") and not is_within(candidate, cwd):
                continue  # a mere look would offer that server the person's Windows credentials
            if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
                place, file = os.path.split(candidate)
                return os.path.join(os.path.realpath(place), file)
    return None


def names_of(program: str, path: str, root: str, exposed: Iterable[str]) -> tuple[str, ...]:
    """What a rule may call `program`, the usual name first.

    A bare name means the program on the login PATH, unless an agent could have put it there.
    """
    if not os.path.isabs(program):  # it was not found
        return (program,)
    names = [program]
    if is_within(program, root):
        inside = os.path.relpath(program, root).replace(os.sep, "/")
        names += [f"./{inside}", *([inside] if "/" in inside else [])]
    if not is_exposed(program, exposed):
        file = os.path.basename(program)
        for bare in {file: None, os.path.splitext(file)[0]: None}:
            if find_program(bare, root, path) == program:
                names.insert(0, bare)
    return tuple(names)


def is_exposed(program: str, exposed: Iterable[str]) -> bool:
    """Whether the program, or any link on the way to it, is in one of these folders."""
    route = follow(program)
    places = [folded_path(place) for place in (route.real, *route.aliases)]
    return any(is_within(place, folded_path(folder)) for folder in exposed for place in places)


def shell_argv(line: str, path: str) -> tuple[str, ...]:
    if sys.platform == "win32":
        shell = (os.environ.get("COMSPEC", "cmd.exe"), "/d", "/s", "/c")
    else:
        shell = (find_program("bash", "/", f"/bin:/usr/bin:{path}") or "/bin/sh", "-c")
    return (*shell, line)


def check_arguments(argv: tuple[str, ...]) -> None:
    """Windows hands a batch file's arguments to its shell, which would run what they hold."""
    is_batch = sys.platform == "win32" and argv[0].lower().endswith((".bat", ".cmd"))
    if is_batch and not _BATCH_SYNTAX.isdisjoint("".join(argv[1:])):
        raise CallError(
            "invalid",
            'The program is a batch file, so its arguments cannot hold & | < > ^ % ! or ". '
            "Use shell instead.",
        )


def _endings(name: str) -> list[str]:
    if sys.platform == "win32" and not name.lower().endswith((".com", ".exe", ".bat", ".cmd")):
        return [".com", ".exe", ".bat", ".cmd"]
    return [""]
