"""Where an instance keeps its files."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from deskgate.system.run_folder import deskgate_home, run_folder


@dataclass(frozen=True)
class Locations:
    config_file: Path
    data: Path
    run: Path
    suffix: str  # tells a separate instance's keyring entries and client id from the usual one's

    @classmethod
    def current(cls) -> Self:
        home = deskgate_home()
        return cls.under(Path(home)) if home else cls.usual()

    @classmethod
    def usual(cls) -> Self:
        config = platformdirs.user_config_path("deskgate", appauthor=False)
        # A subfolder, because config and data share a folder on macOS and Windows, and every
        # write to the history would wake the config watcher.
        data = platformdirs.user_data_path("deskgate", appauthor=False) / "data"
        return cls(config / "config.toml", data, Path(run_folder(None)), suffix="")

    @classmethod
    def under(cls, home: Path) -> Self:
        suffix = "-" + hashlib.sha256(os.fsencode(home)).hexdigest()[:8]
        return cls(home / "config.toml", home / "data", Path(run_folder(str(home))), suffix)

    def create(self) -> None:
        for folder in (self.config_file.parent, self.data, self.run):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # These two are ours alone, so a looser mode (a restored backup, say) is a mistake.
        self.data.chmod(0o700)
        self.run.chmod(0o700)

    @property
    def private_paths(self) -> tuple[Path, ...]:
        """What no endpoint may reach, before following links."""
        return (self.config_file.parent, self.config_file, self.data, self.run)
