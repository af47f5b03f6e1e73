"""Copies of a host's file from before our changes.

They hold other servers' keys, so they go in Deskgate's private data, where no agent reaches, and
not beside the file, which may be in a dotfiles repository.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from deskgate import storage
from deskgate.locations import Locations
from deskgate_installers.hosts import user_file

Action = Literal["add", "update", "remove"]


class Backups:
    def __init__(self, host_name: str, file: Path) -> None:
        self._file = file
        self._locations = Locations.remembered()
        digest = hashlib.sha256(os.fsencode(file)).hexdigest()[:8]
        self._folder = self._locations.data / "host-backups" / f"{host_name}-{digest}"
        self._created = self._folder / "created"  # names the outermost path that adding made

    def path(self, action: Action) -> Path:
        return self._folder / f"before-{action}{self._file.suffix}"

    def keep(self, action: Action, content: bytes | None) -> None:
        self._locations.create()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        storage.save(self.path(action), content or b"")
        if content is None:
            missing = [path for path in self._file.parents if not path.exists()]
            storage.save(self._created, os.fsencode(missing[-1] if missing else self._file))
        elif action == "add":
            self._created.unlink(missing_ok=True)

    def original(self) -> bytes | None:
        return user_file.read(self.path("add"))

    def file_was_created(self) -> bool:
        return self._created.exists()

    def remove_created_folders(self) -> None:
        """Left behind, they would make the host look installed."""
        outermost = os.fsdecode(self._created.read_bytes())
        with suppress(OSError):  # the host has since put files of its own there
            for folder in self._file.parents:
                if folder.is_relative_to(outermost):
                    folder.rmdir()
