"""Tab completion: a script made from the parser, and the names that it asks for at each Tab."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from deskgate.errors import DeskgateError
from deskgate_ui.cli import remote
from deskgate_ui.cli.parser import build_parser

if TYPE_CHECKING:
    from deskgate.config.model import Config

# shtab's own `cmd` lets the shell split and expand the names, and a folder's can be any text.
_BASH_NAMES = """
_deskgate_names() {
  local name
  deskgate completion bash --names "$1" 2>/dev/null | while IFS= read -r name; do
    printf -v name %q "$name"
    if [[ $name == "$2"* ]]; then printf '%s\\n' "$name"; fi
  done
}
"""
_ZSH_NAMES = """
_deskgate_names() {
  compadd -- ${(f)"$(deskgate completion zsh --names $1 2>/dev/null)"}
}
"""


def completion(options: Namespace) -> None:
    if options.names is None:
        print(_script(options.shell))
    elif options.names in _NAMES:
        with suppress(DeskgateError):  # a complaint would land in the line being typed
            for name in _NAMES[options.names]():
                print(name)


def _script(shell: str) -> str:
    import shtab

    if shell == "bash":
        functions = (f'_deskgate_{kind}() {{ _deskgate_names {kind} "$1"; }}' for kind in _NAMES)
        preamble, action = _BASH_NAMES + "\n".join(functions), "_deskgate_{}"
    elif shell == "zsh":
        preamble, action = _ZSH_NAMES, "{{_deskgate_names {}}}"
    else:
        preamble, action = "", "(deskgate completion fish --names {} 2>/dev/null)"
    actions = {kind: action.format(kind) for kind in _NAMES}
    return shtab.complete(build_parser(), shell, preamble=preamble, choice_functions=actions)


def _config() -> "Config":
    from deskgate.config import load
    from deskgate.locations import Locations

    return load.load(Locations.remembered().config_file)


def _tokens() -> list[str]:
    from deskgate.hub.access import token_names
    from deskgate.locations import Locations

    return token_names(Locations.remembered())


def _hosts() -> list[str]:
    from deskgate_installers.hosts.known import known_hosts

    return [host.name for host in known_hosts()]


_NAMES: dict[str, Callable[[], Iterable[str]]] = {
    "folder": lambda: _config().folders,
    "server": lambda: _config().servers,
    "mount": lambda: _config().mounts,
    "token": _tokens,
    "host": _hosts,
    "method": lambda: ("GET", "POST"),
    "endpoint": lambda: (each["path"] for each in remote.ask("catalog")),
}
