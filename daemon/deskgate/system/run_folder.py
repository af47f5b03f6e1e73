"""Where a running app can be found. Standard library only, for the relay's sake."""

import os
import sys


def deskgate_home() -> str | None:
    """The folder of a separate instance, if `DESKGATE_HOME` names one."""
    home = os.environ.get("DESKGATE_HOME")
    return os.path.realpath(os.path.expanduser(home)) if home else None


def run_folder(instance_home: str | None) -> str:
    """Holds the socket and the lock.

    MCP hosts strip the environment of what they start, so no XDG variable may count here.
    """
    if instance_home:
        return os.path.join(instance_home, "run")
    if sys.platform == "win32":
        base = "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Application Support"
    else:
        base = "~/.local/state"
    return os.path.normpath(os.path.expanduser(f"{base}/deskgate/run"))
