"""Every command and option. Help and shell completion both derive from this."""

import argparse
from typing import Any, TypeAlias

from deskgate import __version__

_Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

LAUNCH = "launch.launch"
_DECISIONS = ("allow", "ask", "deny")


class _Parser(argparse.ArgumentParser):
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Another program's command line is kept as typed. argparse would take words out of it."""
        if self.get_default("command") is None or "--" not in args:
            return super().parse_known_args(args, namespace)
        at = args.index("--")
        options, rest = super().parse_known_args(args[:at], namespace)
        options.command = [*options.command, *args[at + 1 :]]
        return options, rest


def build_parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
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
    _add_mount_commands(_add_group(commands, "mount", "put other MCP servers behind the gate"))
    _add_token_commands(_add_group(commands, "token", "keep secrets, and the hub's tokens"))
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
    add.add_argument("--allow-plaintext", action="store_true", help="no TLS beyond loopback")
    _add_trust_options(add)
    remove = _add(commands, "remove", "settings.server_remove", "forget a server")
    _tab("server", remove.add_argument("name", metavar="NAME"))
    _add(commands, "list", "settings.server_list", "list the servers", json=True)


def _add_mount_commands(commands: _Commands) -> None:
    add = _add(commands, "add", "mounts.add", "mount a program, given after --, or a URL")
    add.add_argument("name", metavar="NAME")
    add.add_argument("command", metavar="COMMAND", nargs="*", default=[], help="and its arguments")
    add.add_argument("--url", help="of a remote server")
    add.add_argument("--type", choices=("http", "sse"), default="http", help="default: http")
    for option, about in (("--header", "for a URL"), ("--env", "for a program")):
        about += "; a secret goes to the keyring"
        add.add_argument(option, metavar="NAME=VALUE", action="append", default=[], help=about)
    _tab("directory", add.add_argument("--cwd", metavar="PATH", help="where the program runs"))
    _add_trust_options(add)
    add.add_argument("--call", choices=_DECISIONS, default="ask", help="default: ask")
    add.add_argument("--direct", action="store_true", help="list its tools to hosts one by one")
    remove = _add(commands, "remove", "mounts.remove", "remove a mount, with its rules and login")
    _add(commands, "list", "mounts.list_", "list the mounts", json=True)
    read = _add(commands, "import", "mounts.import_", "mount the servers in a host's file")
    _tab("file", read.add_argument("file", metavar="FILE", nargs="?", help="none: list the files"))
    read.add_argument("--only", metavar="NAME", action="append", default=[], help="just this one")
    read.add_argument("--dry-run", action="store_true", help="only show what would be added")
    read.add_argument("-y", "--yes", action="store_true", help="do not ask")
    login = _add(commands, "login", "mounts.login_", "sign in to a remote server in the browser")
    login.add_argument("--no-browser", action="store_true", help="only print the address")
    login.add_argument("--port", type=_port, default=0, help="for the redirect; default: any")
    login.add_argument("--client-id", metavar="ID", help="of an app that you registered there")
    login.add_argument("--client-secret", action="store_true", help="ask for that app's secret")
    logout = _add(commands, "logout", "mounts.logout", "revoke and delete a login")
    for parser in (remove, login, logout):
        _tab("mount", parser.add_argument("name", metavar="NAME"))


def _add_trust_options(add: argparse.ArgumentParser) -> None:
    _tab("file", add.add_argument("--ca-file", metavar="FILE", help="the CA of its certificate"))
    add.add_argument("--allow-other-user", action="store_true", help="another user's listener")


def _add_token_commands(commands: _Commands) -> None:
    store = _add(commands, "set", "tokens.token_set", "store a secret from stdin or a prompt")
    _tab("token", store.add_argument("name", metavar="NAME"))
    create = _add(commands, "create", "tokens.token_create", "print a new token of the hub, once")
    create.add_argument("name", metavar="NAME")
    create.add_argument("--call", action="store_true", help="it may also call, not only offer")
    remove = _add(commands, "remove", "tokens.token_remove", "delete a secret or a hub token")
    _tab("token", remove.add_argument("name", metavar="NAME"))
    _add(commands, "list", "tokens.token_list", "list the names of both kinds", json=True)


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


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError("give a number up to 65535")
    return int(text)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number")
    return min(int(text), 1_000_000)
