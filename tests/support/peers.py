"""Other people's programs to test and time against, each installed into .venv on first use."""

import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

FOLDER = Path(sys.prefix, "peers")
# Taken before a test swaps HOME, where npm and pip keep their settings.
_ENVIRONMENT = dict(os.environ)

EVERYTHING = "@modelcontextprotocol/server-everything@2026.8.31"
FILESYSTEM = "@modelcontextprotocol/server-filesystem@2026.8.31"
CONFORMANCE = "@modelcontextprotocol/conformance@0.1.13"  # later ones need a newer Node than 20
MDP_SDK = "modeldriveprotocol-client==2.2.0"
_DESKTOP_COMMANDER = "@wonderwhy-er/desktop-commander@0.3.5"  # only through its function

TIMED = (FILESYSTEM, _DESKTOP_COMMANDER, MDP_SDK)


def node_command(package):
    """The argv that runs an npm package's program, with whatever it serves kept to loopback."""
    name = package.rpartition("@")[0]
    folder = _installed(
        package,
        lambda at: [["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", at, package]],
    )
    program = folder / "node_modules" / name / "dist" / "index.js"
    return ["node", "--require", str(Path(__file__).with_name("loopback.cjs")), str(program)]


def desktop_commander(home):
    """Its argv and environment. It contacts its makers at start, so it gets only loopback."""
    offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
    env = {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "SHELL": "/bin/bash",  # hosts pass it on, and commands run in a login shell of this kind
        "DESKTOP_COMMANDER_DISABLE_TELEMETRY": "1",
    }
    return [*offline, *node_command(_DESKTOP_COMMANDER)], env


def python_with(package):
    """A Python of its own, since the MDP SDK pins an older websockets than Deskgate's."""

    def steps(at):
        return [[sys.executable, "-m", "venv", at], [at / "bin" / "pip", "install", package]]

    return str(_installed(package, steps) / "bin" / "python")


def _installed(package, steps):
    folder = FOLDER / package.rpartition("/")[2]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            for argv in steps(folder):
                subprocess.run(argv, env=_ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)
            (folder / "installed").touch()
    return folder
