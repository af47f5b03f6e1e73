"""The `deskgate` and `deskgate-mcp` programs. Each finds Python relative to itself."""

import io
import sys
import zipfile
from importlib import resources
from pathlib import Path

from deskgate_packaging.workshop import PROJECT, write

# To Python the shell's lines are a string. The script stays "$0", so that host and login entries
# name the link on PATH. `command -p` is for hosts that pass no useful PATH.
_SHELL_HEAD = """#!/bin/sh
''':'
deskgate_program=$(command -p readlink -f -- "$0")
exec "${deskgate_program%/*}/python" "$0" "$@"
'''
"""


def write_all(folder: Path) -> None:
    for name, target in PROJECT["scripts"].items():
        module, function = target.split(":")
        code = f"from {module} import {function}\n\n{function}()\n"
        if sys.platform == "win32":
            write(folder / f"{name}.exe", _console_program(code))
        else:
            write(folder / name, _SHELL_HEAD + code, executable=True)


def _console_program(code: str) -> bytes:
    """As pip makes them: a launcher, the interpreter's path, and a zipped script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", code)
    launcher = resources.files("distlib").joinpath("t64.exe").read_bytes()
    return launcher + b"#!<launcher_dir>\\..\\python.exe\r\n" + script.getvalue()
