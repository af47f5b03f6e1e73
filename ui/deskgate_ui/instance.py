"""The one running app, as other commands see it."""

from pathlib import Path

from filelock import BaseFileLock, FileLock

from deskgate.locations import Locations
from deskgate_ui.cli import remote


def instance_lock() -> BaseFileLock:
    """The running app holds it. The system releases it however the app ends."""
    locations = Locations.remembered()
    locations.create()
    return FileLock(locations.run / "app.lock", mode=0o600)


def diagnostic_log(locations: Locations) -> Path:
    return locations.data / "deskgate.log"


def locations_to_edit() -> Locations:
    """The running app's files. With no app, this shell's, which a relay will then use too."""
    from deskgate.config.file import ConfigFile  # slow, and `deskgate stop` can do without

    if remote.tell_if_running("reload"):
        return Locations.remembered()
    locations = Locations.current()
    locations.remember()
    ConfigFile(locations).create_if_absent()
    return locations
