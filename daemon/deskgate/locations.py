"""Where an instance keeps its files."""

import hashlib
import json
import math
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import platformdirs

from deskgate import storage
from deskgate.system.run_folder import deskgate_home, run_folder

_MEMO = "locations.json"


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

    @classmethod
    def remembered(cls) -> Self:
        """Where the running app, or else the person's last command, found the files.

        A shell may set XDG variables that a host or a login does not, and all must mean one config.
        """
        current = cls.current()
        with suppress(OSError, ValueError, KeyError):
            saved = json.loads((current.run / _MEMO).read_bytes())
            if saved["version"] == 1 and not current.suffix:
                return replace(current, config_file=Path(saved["config"]), data=Path(saved["data"]))
        return current

    def remember(self) -> None:
        self.create()
        memo = {"version": 1, "config": str(self.config_file), "data": str(self.data)}
        content = json.dumps(memo).encode()
        with suppress(OSError):  # so that the app also starts on a full disk
            if (self.run / _MEMO).read_bytes() == content:
                return
        storage.save(self.run / _MEMO, content)

    def create(self) -> None:
        for folder in (self.config_file.parent, self.data, self.run):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # These two are ours alone, so a looser mode (a restored backup, say) is a mistake.
        self.data.chmod(0o700)
        self.run.chmod(0o700)

    def mark_paused(self, paused: bool, until: float = math.inf) -> None:
        """In a file, so that a crash and a restart do not open the door again."""
        if paused:
            self.create()
            storage.save(self.run / "paused", b"" if until == math.inf else repr(until).encode())
        else:
            (self.run / "paused").unlink(missing_ok=True)

    def paused_until(self) -> float:
        """As time.time(). A mark that gives no time holds until it is removed."""
        try:
            until = float((self.run / "paused").read_bytes())
        except FileNotFoundError:
            return 0
        except (OSError, ValueError):
            return math.inf
        return until if math.isfinite(until) else math.inf

    @property
    def private_paths(self) -> tuple[Path, ...]:
        """What no endpoint may reach, before following links."""
        return (self.config_file.parent, self.config_file, self.data, self.run)
