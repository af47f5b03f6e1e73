"""The content of a host's file, and that content with or without our entry. No I/O."""

import json
import tomllib
from pathlib import Path
from typing import Any

from deskgate.errors import DeskgateError
from deskgate_installers.errors import parsing
from deskgate_installers.hosts import json_edit, json_scan, toml_edit
from deskgate_installers.hosts.known import Host

ENTRY_NAME = "deskgate"
_BOM = "\ufeff"


class Settings:
    def __init__(self, host: Host, file: Path, content: bytes) -> None:
        self.host, self.file, self.content = host, file, content
        self._is_toml = file.suffix == ".toml"
        self._editor = toml_edit if self._is_toml else json_edit
        self._keys = (host.servers_key, ENTRY_NAME)
        with parsing(file, self._is_toml):
            text = content.decode()
            self._bom = _BOM if text.startswith(_BOM) else ""
            self._text = text.removeprefix(_BOM)
            self._data = self._parse()
        if not isinstance(self._data, dict) or not isinstance(self._servers, dict):
            raise DeskgateError(
                f'{file} should hold its servers by name, under "{host.servers_key}". '
                "Correct it and try again."
            )

    @property
    def entry(self) -> Any:
        return self._servers.get(ENTRY_NAME)

    def with_entry(self, entry: dict[str, Any]) -> "Settings":
        return self._edited(self._editor.put(self._text, self._keys, entry), entry)

    def with_command(self, command: str) -> "Settings":
        text = self._editor.put(self._text, (*self._keys, "command"), command)
        return self._edited(text, self.entry | {"command": command})

    def without_entry(self, original: "Settings | None") -> "Settings":
        """`original`, from before the entry was added, says whether we also added its section."""
        key = self.host.servers_key
        text = self._editor.delete(self._text, self._keys)
        if original and key not in original._data and not self._is_toml:
            text = json_edit.delete_if_blank(text, key)
        return self._edited(text, None)

    @property
    def _servers(self) -> Any:
        return self._data.get(self.host.servers_key, {})

    def _parse(self) -> Any:
        if self._is_toml:
            return tomllib.loads(self._text, parse_float=str)  # a nan would not equal itself
        if self.host.strict_json and self._text.strip():
            return json.loads(self._text)
        return json_scan.parse(self._text)

    def _edited(self, text: str, entry: dict[str, Any] | None) -> "Settings":
        """Reads the result back, so that no layout, however odd, costs the person a setting."""
        try:
            edited = Settings(self.host, self.file, (self._bom + text).encode())
        except (DeskgateError, UnicodeEncodeError):
            edited = None
        if edited and edited.entry == entry and edited._the_rest() == self._the_rest():
            return edited
        raise DeskgateError(
            f'The entry "{ENTRY_NAME}" in {self.file} cannot be changed safely. Edit it by hand.'
        )

    def _the_rest(self) -> Any:
        others = {name: each for name, each in self._servers.items() if name != ENTRY_NAME}
        return self._data | {self.host.servers_key: others}
