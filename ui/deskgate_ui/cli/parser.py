"""Every command and option. Help and shell completion both derive from this."""

import argparse
from typing import TypeAlias

from deskgate import __version__

_Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

LAUNCH = "launch.launch"
_DECISIONS = ("allow", "ask", "deny")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="deskgate",
        description="The one door through which AI agents reach this computer. "
        "With no command, starts the app or raises its window.",
    )
    parser.set_defaults(run=LAUNCH)
    parser.add_argument("--version", action="version", version=f"deskgate {__version__}")
    parser.add_argument("--headless", action="store_true", help="ask in this terminal; no window")
    expose = parser.add_argument(
        "--expose", metavar="PATH", action="append", default=[], help="add a folder to the config"
    )
    _tab("directory", expose)
    parser.add_argument("--from-relay", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--at-login", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--instance", help=argparse.SUPPRESS)  # DESKGATE_HOME, for login entries
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    call = _add(commands, "call", "running.call", "make one call through the gate")
    _tab("method", call.add_argument("method", metavar="METHOD", help="GET or POST"))
    _tab("endpoint", call.add_argument("path", metavar="PATH", help="such as /files/read"))
    call.add_argument("arguments", metavar="key=value", nargs="*")
    call.add_argument("--json", metavar="OBJECT", help="the arguments as JSON; - reads stdin")
    _add(commands, "status", "running.status", "show how the app is doing", json=True)
    _add(commands, "catalog", "running.catalog", "list what agents are offered", json=True)
    log = _add(commands, "log", "running.log", "show the latest calls", json=True)
    log.add_argument("-f", "--follow", action="store_true", help="go on showing calls as they end")
    log.add_argument("-n", "--lines", type=_count, default=100, metavar="N", help="default: 100")
    doctor = _add(commands, "doctor", "doctor.doctor", "check the set-up; give remedies", json=True)
    probe = "doctor.tray_probe.answer"
    doctor.add_argument(
        "--probe-tray", dest="run", action="store_const", const=probe, help=argparse.SUPPRESS
    )
    _add(commands, "pause", "running.pause", "refuse calls until resumed")
    _add(commands, "resume", "running.resume", "take calls again")
    _add(commands, "stop", "running.stop", "quit the app; agents will not restart it")
    undo = _add(commands, "undo", "running.undo", "take back a change to files")
    undo.add_argument("change", metavar="CHANGE", nargs="?", help="default: the latest")
    _add_folder_commands(_add_group(commands, "folder", "choose the exposed folders"))
    _add_server_commands(_add_group(commands, "server", "choose the MDP servers to connect to"))
    _add_token_commands(_add_group(commands, "token", "keep secrets in the keyring"))
    _add_host_commands(_add_group(commands, "host", "connect Claude, Cursor and other MCP hosts"))
    _add_autostart_commands(_add_group(commands, "autostart", "start the app at login"))
    completion = _add(commands, "completion", "completion.completion", "print a shell's completion")
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))
    completion.add_argument("--names", help=argparse.SUPPRESS)  # what that script asks at Tab
    return parser


def _add_folder_commands(commands: _Commands) -> None:
    add = _add(commands, "add", "settings.folder_add", "expose a folder, or change its levels")
    _tab("directory", add.add_argument("path", metavar="PATH"))
    add.add_argument("--name", help="what agents call it; default: from the path")
    add.add_argument("--read", choices=_DECISIONS, help="default: allow")
    add.add_argument("--write", choices=_DECISIONS, help="default: ask")
    remove = _add(commands, "remove", "settings.folder_remove", "stop exposing a folder")
    _tab("folder", remove.add_argument("name", metavar="NAME", help="its name or path"))
    _add(commands, "list", "settings.folder_list", "list the exposed folders", json=True)


def _add_server_commands(commands: _Commands) -> None:
    add = _add(commands, "add", "settings.server_add", "stay connected to a server")
    add.add_argument("name", metavar="NAME")
    add.add_argument("url", metavar="URL", nargs="?", help="default: MDP's own port on loopback")
    _tab("token", add.add_argument("--token", metavar="NAME", help="a name given to token set"))
    _tab("file", add.add_argument("--ca-file", metavar="FILE", help="the CA of its certificate"))
    add.add_argument("--allow-plaintext", action="store_true", help="no TLS beyond loopback")
    add.add_argument("--allow-other-user", action="store_true", help="another user's listener")
    remove = _add(commands, "remove", "settings.server_remove", "forget a server")
    _tab("server", remove.add_argument("name", metavar="NAME"))
    _add(commands, "list", "settings.server_list", "list the servers", json=True)


def _add_token_commands(commands: _Commands) -> None:
    store = _add(commands, "set", "settings.token_set", "store a secret from stdin or a prompt")
    _tab("token", store.add_argument("name", metavar="NAME"))
    remove = _add(commands, "remove", "settings.token_remove", "delete a secret")
    _tab("token", remove.add_argument("name", metavar="NAME"))
    _add(commands, "list", "settings.token_list", "list the names of stored secrets", json=True)


def _add_host_commands(commands: _Commands) -> None:
    add = _add(commands, "add", "setup.host_add", "put Deskgate in a host's settings")
    remove = _add(commands, "remove", "setup.host_remove", "take Deskgate out of them")
    for parser in (add, remove):
        _tab("host", parser.add_argument("host", metavar="HOST", help="a name from host list"))
        parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    _add(commands, "list", "setup.host_list", "list the hosts, and which are connected", json=True)


def _add_autostart_commands(commands: _Commands) -> None:
    on = _add(commands, "on", "setup.autostart_on", "start the app at login")
    off = _add(commands, "off", "setup.autostart_off", "stop doing so, headless or not")
    for parser, about in ((on, "with no window; on Linux, by systemd"), (off, argparse.SUPPRESS)):
        parser.add_argument("--headless", dest="without_window", action="store_true", help=about)
    _add(commands, "status", "setup.autostart_status", "show whether it is on", json=True)


def _add_group(commands: _Commands, name: str, about: str) -> _Commands:
    group = commands.add_parser(name, help=about, description=about)
    return group.add_subparsers(title="commands", metavar="COMMAND", required=True)


def _add(
    commands: _Commands, name: str, run: str, about: str, *, json: bool = False
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=about, description=about)
    parser.set_defaults(run=f"cli.{run}")
    if json:
        parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _tab(kind: str, argument: argparse.Action) -> None:
    """Tab offers this kind of word: a file, a directory, or one that `completion` lists."""
    vars(argument)["complete"] = kind


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number")
    return min(int(text), 1_000_000)
