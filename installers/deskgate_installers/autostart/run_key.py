"""The login entry on Windows: a value under the user's Run key."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from deskgate_installers.autostart import entries

assert sys.platform == "win32"

import winreg  # noqa: E402

_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager's switch. An odd first byte means off.
_APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


@dataclass(frozen=True)
class RunKey:
    name: str

    def __str__(self) -> str:
        return rf"HKEY_CURRENT_USER\{_RUN}\{self.name}"

    def read(self) -> str:
        approval = self._value(_APPROVED)
        if isinstance(approval, bytes) and approval[0] % 2:
            return ""
        return str(self._value(_RUN) or "")

    def program(self) -> str | None:
        return entries.program_of_run_command(self.read())

    def write(self, command: Sequence[str]) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
            winreg.SetValueEx(key, self.name, 0, winreg.REG_SZ, entries.run_command(command))
        self._delete_value(_APPROVED)

    def delete(self) -> None:
        self._delete_value(_RUN)
        self._delete_value(_APPROVED)

    def _value(self, path: str) -> Any:
        with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return winreg.QueryValueEx(key, self.name)[0]
        return None

    def _delete_value(self, path: str) -> None:
        with (
            suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, access=winreg.KEY_SET_VALUE) as key,
        ):
            winreg.DeleteValue(key, self.name)
