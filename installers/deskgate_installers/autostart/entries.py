"""Each system's login entry as a pure function of a command, and the way back to its program."""

import plistlib
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from xml.parsers.expat import ExpatError

from deskgate.errors import DeskgateError

_PLAIN_WORD = re.compile(r"[A-Za-z0-9_./-]+")
_LONGEST_RUN_COMMAND = 260


def desktop_entry(command: Sequence[str]) -> str:
    # Exec is unescaped twice: first as any value is, then as a command line.
    words = (_quoted(word, r'["`$\\]').replace("%", "%%") for word in _launchable(command))
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        "Name=Deskgate",
        "Comment=The one door through which AI agents reach this computer",
        "Icon=deskgate",
        f"TryExec={command[0]}",
        f"Exec={' '.join(words)}",
        "Terminal=false",
        "StartupNotify=false",
    )
    return "".join(line.replace("\\", "\\\\") + "\n" for line in lines)


def program_of_desktop_entry(text: str) -> str | None:
    """None also if the desktop's own settings have switched it off."""
    if re.search(r"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)", text, re.MULTILINE):
        return None
    # An entry that a desktop's settings made has only Exec.
    found = re.search(r"^TryExec *= *(.+)", text, re.MULTILINE) or re.search(
        r'^Exec *= *"?((?<=")[^"]+|\S+)', text, re.MULTILINE
    )
    return found[1].replace("\\\\", "\\") if found else None


def systemd_unit(command: Sequence[str]) -> str:
    words = (_quoted(word, r'["\\]').replace("$", "$$") for word in _launchable(command))
    lines = (
        "[Unit]",
        "Description=Deskgate",
        f"ConditionFileIsExecutable={command[0]}",
        "",
        "[Service]",
        f"ExecStart={' '.join(words)}",
        "Restart=on-failure",
        "RestartSec=5",
        "KillMode=mixed",  # the app ends its own jobs, and records how they ended
        "",
        "[Install]",
        "WantedBy=default.target",
    )
    return "".join(line.replace("%", "%%") + "\n" for line in lines)


def program_of_systemd_unit(text: str) -> str | None:
    found = re.search(r"^ConditionFileIsExecutable=(.+)", text, re.MULTILINE)
    return found[1].replace("%%", "%") if found else None


def launch_agent(label: str, command: Sequence[str]) -> str:
    agent = {
        "Label": label,
        "ProgramArguments": list(command),
        "RunAtLoad": True,
        "LimitLoadToSessionType": "Aqua",
        "ProcessType": "Interactive",  # launchd throttles any other kind
    }
    return plistlib.dumps(agent).decode()


def program_of_launch_agent(text: str) -> str | None:
    with suppress(ExpatError, ValueError, LookupError, TypeError):
        return str(plistlib.loads(text.encode())["ProgramArguments"][0])
    return None


def run_command(command: Sequence[str]) -> str:
    line = f'"{command[0]}" {subprocess.list2cmdline(command[1:])}'
    if len(line) > _LONGEST_RUN_COMMAND:
        raise DeskgateError(
            f"At login Windows runs no command of over {_LONGEST_RUN_COMMAND} characters. "
            "Move Deskgate, or DESKGATE_HOME, to a shorter path."
        )
    return line


def program_of_run_command(line: str) -> str | None:
    found = re.match(r'"([^"]+)"', line)
    return found[1] if found else None


def _launchable(command: Sequence[str]) -> Sequence[str]:
    """GLib and systemd take these characters in an argument, but not in the program's path."""
    if re.search(r"""[%$"'\\=]""", command[0]):
        # env alone would read a path with "=" as a variable. A shell would need "$@", which
        # systemd garbles when it runs desktop entries.
        return ["/usr/bin/env", "nice", "-n0", *command]
    return command


def _quoted(word: str, special: str) -> str:
    return word if _PLAIN_WORD.fullmatch(word) else '"' + re.sub(special, r"\\\g<0>", word) + '"'
