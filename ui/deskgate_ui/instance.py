"""The lock that the running app holds. The system releases it however the app ends."""

from filelock import BaseFileLock, FileLock

from deskgate.locations import Locations


def instance_lock() -> BaseFileLock:
    locations = Locations.current()
    locations.create()
    return FileLock(locations.run / "app.lock", mode=0o600)
