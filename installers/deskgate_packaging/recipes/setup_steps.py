"""Steps of the Windows installer, run by the Python that it installs."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

assert sys.platform == "win32"
import winreg  # noqa: E402

INSTALLED = Path(__file__).resolve().parent
COMMANDS = INSTALLED / "Scripts"


def stop() -> None:
    """Windows cannot replace a running program, and hosts keep their relays running."""
    subprocess.run([COMMANDS / "deskgate.exe", "stop"], check=False)
    ours = [
        process
        for process in psutil.process_iter(["exe"])
        if process.pid != os.getpid() and INSTALLED in Path(process.info["exe"] or "").parents
    ]
    for process in psutil.wait_procs(ours, timeout=3)[1]:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(ours, timeout=3)


def set_on_path(wanted: bool) -> None:
    """Not left to NSIS, which would cut a long PATH short."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        folders = []
        with suppress(FileNotFoundError):
            folders = winreg.QueryValueEx(key, "Path")[0].split(";")
        folders = [folder for folder in folders if folder and Path(folder) != COMMANDS]
        if wanted:
            folders.append(str(COMMANDS))
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, ";".join(folders))


if sys.argv[1] == "stop":
    stop()
else:
    set_on_path(sys.argv[1] == "add-to-path")
