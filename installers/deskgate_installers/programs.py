"""Where this install's programs are. Hosts and logins have no PATH to rely on."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from deskgate.errors import DeskgateError

# On import, since callers are in worker threads and before Python 3.12 two first uses at once fail.
_SCRIPTS = sysconfig.get_path("scripts")
_USER_SCRIPTS = sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))


def relay_program() -> str:
    return _find("deskgate-mcp")


def app_command() -> list[str]:
    if sys.platform == "win32":
        # deskgate.exe would keep a console window open.
        return [str(Path(sys.executable).with_name("pythonw.exe")), "-P", "-m", "deskgate_ui"]
    return [_find("deskgate")]


def is_runnable(program: str) -> bool:
    return shutil.which(program) is not None


def _find(name: str) -> str:
    folders = (
        os.path.dirname(sys.argv[0]),  # first: a link such as pipx's outlasts an upgrade
        os.path.dirname(sys.executable),
        _SCRIPTS,
        _USER_SCRIPTS,
    )
    file_name = f"{name}.exe" if sys.platform == "win32" else name
    for folder in filter(None, folders):
        if is_runnable(program := os.path.abspath(os.path.join(folder, file_name))):
            return program
    raise DeskgateError(f"{name} is missing from this install. Install Deskgate again.")
