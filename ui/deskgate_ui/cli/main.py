"""Parses the command line and hands over to the command."""

import argparse
import importlib
import io
import os
import sys
from typing import TypeAlias

from deskgate import __version__
from deskgate.errors import DeskgateError
from deskgate.text import visible

_Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_LAUNCH = "launch.launch"
_DECISIONS = ("allow", "ask", "deny")


def main() -> None:
    # Started with no console, as at login on Windows, Python has no streams at all.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = _parser()
    options, rest = parser.parse_known_args()
    # argparse takes key=value pairs only before the first option.
    if hasattr(options, "arguments") and not any(each.startswith("-") for each in rest):
        options.arguments += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if options.run != _LAUNCH and (options.expose or options.headless):
        parser.error("--expose and --headless start the app, and take no command")
    if options.instance:
        os.environ["DESKGATE_HOME"] = options.instance
    module, _, function = options.run.rpartition(".")
    try:
        sys.exit(getattr(importlib.import_module(f"deskgate_ui.{module}"), function)(options))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # `deskgate log | head`
        os._exit(0)
    except (DeskgateError, OSError) as error:
        sys.exit(f"deskgate: {visible(str(error), multiline=True)}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="deskgate",
        description="The one door through which AI agents reach this computer. "
        "With no command, starts the app or raises its window.",
    )
    parser.set_defaults(run=_LAUNCH)
    parser.add_argument("--version", action="version", version=f"deskgate {__version__}")
    parser.add_argument("--headless", action="store_true", help="ask in this terminal; no window")
    parser.add_argument(
        "--expose", metavar="PATH", action="append", default=[], help="add a folder to the config"
    )
    parser.add_argument("--from-relay", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--at-login", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--instance", help=argparse.SUPPRESS)  # DESKGATE_HOME, for login entries
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    call = _add(commands, "call", "running.call", "make one call through the gate")
    call.add_argument("method", metavar="METHOD", help="GET or POST")
    call.add_argument("path", metavar="PATH", help="such as /files/read")
    call.add_argument("arguments", metavar="key=value", nargs="*")
    call.add_argument("--json", metavar="OBJECT", help="the arguments as JSON; - reads stdin")
    _add(commands, "status", "running.status", "show how the app is doing", json=True)
    _add(commands, "catalog", "running.catalog", "list what agents are offered", json=True)
    log = _add(commands, "log", "running.log", "show the latest calls", json=True)
    log.add_argument("-f", "--follow", action="store_true", help="go on showing calls as they end")
    log.add_argument("-n", "--lines", type=_count, default=100, metavar="N", help="default: 100")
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
    return parser


def _add_folder_commands(commands: _Commands) -> None:
    add = _add(commands, "add", "settings.folder_add", "expose a folder, or change its levels")
    add.add_argument("path", metavar="PATH")
    add.add_argument("--name", help="what agents call it; default: from the path")
    add.add_argument("--read", choices=_DECISIONS, help="default: allow")
    add.add_argument("--write", choices=_DECISIONS, help="default: ask")
    remove = _add(commands, "remove", "settings.folder_remove", "stop exposing a folder")
    remove.add_argument("name", metavar="NAME", help="its name or path")
    _add(commands, "list", "settings.folder_list", "list the exposed folders", json=True)


def _add_server_commands(commands: _Commands) -> None:
    add = _add(commands, "add", "settings.server_add", "stay connected to a server")
    add.add_argument("name", metavar="NAME")
    add.add_argument("url", metavar="URL", nargs="?", help="default: MDP's own port on loopback")
    add.add_argument("--token", metavar="NAME", help="a name given to `deskgate token set`")
    add.add_argument("--ca-file", metavar="FILE", help="the CA that signed its certificate")
    add.add_argument("--allow-plaintext", action="store_true", help="no TLS beyond loopback")
    add.add_argument("--allow-other-user", action="store_true", help="another user's listener")
    remove = _add(commands, "remove", "settings.server_remove", "forget a server")
    remove.add_argument("name", metavar="NAME")
    _add(commands, "list", "settings.server_list", "list the servers", json=True)


def _add_token_commands(commands: _Commands) -> None:
    store = _add(commands, "set", "settings.token_set", "store a secret from stdin or a prompt")
    store.add_argument("name", metavar="NAME")
    remove = _add(commands, "remove", "settings.token_remove", "delete a secret")
    remove.add_argument("name", metavar="NAME")
    _add(commands, "list", "settings.token_list", "list the names of stored secrets", json=True)


def _add_host_commands(commands: _Commands) -> None:
    add = _add(commands, "add", "setup.host_add", "put Deskgate in a host's settings")
    remove = _add(commands, "remove", "setup.host_remove", "take Deskgate out of them")
    for parser in (add, remove):
        parser.add_argument("host", metavar="HOST", help="a name from `deskgate host list`")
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


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number")
    return min(int(text), 1_000_000)
