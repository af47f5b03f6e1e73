"""Deskgate's own files, which stay out of reach whatever is exposed."""

import functools
import os
from contextlib import suppress

from deskgate.locations import Locations
from deskgate_capabilities.files.links import follow
from deskgate_capabilities.files.system import process_mounts


class Private:
    def __init__(self, locations: Locations) -> None:
        self._instances = {locations, Locations.usual()}
        own = {str(path) for instance in self._instances for path in instance.private_paths}
        routes = [follow(path) for path in own]
        self._own = [route.real for route in routes]
        self.paths = (*self._own, *process_mounts())
        self.aliases = tuple(alias for route in routes for alias in route.aliases)

    def includes(self, status: os.stat_result) -> bool:
        """Whether this is one of them by another name: a hard link, or a second mount."""
        return (status.st_dev, status.st_ino) in self._identities

    @functools.cached_property
    def _identities(self) -> set[tuple[int, int]]:
        paths = list(self._own)
        for data in (instance.data for instance in self._instances):
            with suppress(OSError):
                paths += [os.path.join(data, name) for name in os.listdir(data)]
        identities = set()
        for path in paths:
            with suppress(OSError):
                status = os.stat(path)
                if status.st_ino:  # 0 on file systems that do not number their files
                    identities.add((status.st_dev, status.st_ino))
        return identities
