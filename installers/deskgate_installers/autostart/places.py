"""Where each system looks for what to start at login."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from deskgate import storage
from deskgate.errors import DeskgateError
from deskgate_installers import folders
from deskgate_installers.autostart import entries


class Place(Protocol):
    """Its `str` tells the person where it is."""

    def read(self) -> str:
        """Empty if there is no entry, or it is switched off."""

    def program(self) -> str | None: ...

    def write(self, command: Sequence[str]) -> None: ...

    def delete(self) -> None: ...


def place_for(name: str, headless: bool) -> Place:
    if sys.platform == "win32":
        from deskgate_installers.autostart.run_key import RunKey

        return RunKey(name)
    if sys.platform == "darwin":
        label = f"app.{name}"
        agent = Path.home() / "Library/LaunchAgents" / f"{label}.plist"
        return _File(agent, partial(entries.launch_agent, label), entries.program_of_launch_agent)
    if headless:
        unit = folders.dot_config() / "systemd/user" / f"{name}.service"
        return _Unit(unit, entries.systemd_unit, entries.program_of_systemd_unit)
    entry = folders.dot_config() / "autostart" / f"{name}.desktop"
    return _File(entry, entries.desktop_entry, entries.program_of_desktop_entry)


@dataclass(frozen=True)
class _File:
    path: Path
    render: Callable[[Sequence[str]], str]
    program_of: Callable[[str], str | None]

    def __str__(self) -> str:
        return str(self.path)

    def read(self) -> str:
        return self.path.read_text("utf-8", "replace") if self.path.exists() else ""

    def program(self) -> str | None:
        return self.program_of(self.read())

    def write(self, command: Sequence[str]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self.path.is_char_device():  # masked by a link to /dev/null, which saving would follow
            self.path.unlink()
        storage.save(self.path, self.render(command).encode())
        self.path.chmod(0o644)  # systemd warns of a unit that only its owner can read

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)


class _Unit(_File):
    """Makes the link that `systemctl --user enable` would, which needs no running manager."""

    @property
    def _link(self) -> Path:
        return self.path.parent / "default.target.wants" / self.path.name

    def read(self) -> str:
        return super().read() if self._link.is_symlink() else ""

    def write(self, command: Sequence[str]) -> None:
        if self._is_handwritten():
            raise DeskgateError(
                f"{self.path} was not written by Deskgate. Move it away, or enable it yourself."
            )
        super().write(command)
        self._link.parent.mkdir(exist_ok=True)
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(self.path)

    def delete(self) -> None:
        self._link.unlink(missing_ok=True)
        if not self._is_handwritten():
            super().delete()

    def _is_handwritten(self) -> bool:
        text = super().read()
        return bool(text) and self.program_of(text) is None
