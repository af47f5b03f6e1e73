"""Finds the servers in a host's file, whichever host it is."""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import webencodings

from deskgate.errors import DeskgateError
from deskgate_installers.errors import explained, parsing
from deskgate_installers.hosts import json_scan
from deskgate_installers.hosts.known import known_hosts

LARGEST_BYTES = 64 * 1024 * 1024  # ~/.claude.json also holds histories
MOST_SERVERS = 500

_PROJECT_FOLDERS = (".vscode", ".cursor", ".gemini", ".zed", ".codex")


class Unusable(DeskgateError):
    """Why one server cannot become a mount. It never quotes a value, which may be a secret."""


@dataclass(frozen=True)
class Found:
    name: str
    fields: Any = field(repr=False)
    file: Path
    project: Path | None = None  # where the host would start it
    excluded: bool = False  # switched off elsewhere in the file

    @property
    def scope(self) -> str | None:
        return str(self.project) if self.project else None

    @property
    def is_for_gemini(self) -> bool:
        return self.file.parent.name == ".gemini"


def servers_in(file: Path) -> list[Found]:
    data = _parsed(file)
    if not isinstance(data, dict):
        raise DeskgateError(f"{file} does not hold servers by name. Check that it is a host's.")
    keys = list(dict.fromkeys(host.servers_key for host in known_hosts()))
    own = Found("", None, file, _project_of(file))
    servers = list(_servers_of(data, keys, own))
    for folder, settings in table(data.get("projects")).items():
        servers += _servers_of(table(settings), keys, replace(own, project=Path(folder)))
    if not servers and all(table(each).keys() & {"command", "url"} for each in data.values()):
        servers = list(_servers_of({keys[0]: data}, keys, own))  # as a plugin's .mcp.json may be
    if len(servers) > MOST_SERVERS:
        raise DeskgateError(f"{file} has over {MOST_SERVERS} servers. Import a part of it.")
    return servers


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _servers_of(settings: dict[str, Any], keys: list[str], template: Found) -> Iterator[Found]:
    nested = table(settings.get("mcp"))  # in VS Code's and Gemini's settings.json
    lists = (settings.get("disabledMcpServers"), nested.get("excluded"))
    excluded = {str(name) for names in lists if isinstance(names, list) for name in names}
    for holder in (settings, nested):
        for key in keys:
            if not isinstance(servers := holder.get(key) or {}, dict):
                raise DeskgateError(
                    f'{template.file} should hold its servers by name, under "{key}". '
                    "Correct it and try again."
                )
            for name, fields in servers.items():
                yield replace(template, name=name, fields=fields, excluded=name in excluded)


def _parsed(file: Path) -> Any:
    with explained("that file"), file.open("rb") as stream:
        content = stream.read(LARGEST_BYTES + 1)
    if len(content) > LARGEST_BYTES:
        raise DeskgateError(f"{file} is over 64 MB. Check that it is the right one.")
    is_toml = ".toml" in file.name.lower()
    with parsing(file, is_toml):
        text = webencodings.decode(content, "utf-8", errors="strict")[0]
        return tomllib.loads(text) if is_toml else json_scan.parse(text)


def _project_of(file: Path) -> Path | None:
    file = Path(os.path.normpath(file))
    if any(file in host.candidates for host in known_hosts()):
        return None
    if file.name == ".mcp.json":
        return file.parent
    return file.parent.parent if file.parent.name in _PROJECT_FOLDERS else None
