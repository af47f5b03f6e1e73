"""Deskgate's own files, which stay out of reach whatever is exposed."""

import os

from deskgate.locations import Locations
from deskgate_capabilities.files.observations import Observations
from deskgate_capabilities.files.system import process_mounts


class Private:
    def __init__(self, locations: Locations, seen: Observations) -> None:
        instances = {locations, Locations.usual()}
        routes = [seen.follow(str(path)) for each in instances for path in each.private_paths]
        own = list(dict.fromkeys(route.real for route in routes))
        self.paths = (*own, *process_mounts())
        self.aliases = tuple(alias for route in routes for alias in route.aliases)
        for data in (seen.follow(str(each.data)).real for each in instances):
            own += [seen.follow(os.path.join(data, name)).real for name in seen.entries(data)]
        self._identities = {
            (status.st_dev, status.st_ino)
            for status in map(seen.status, own)
            if status and status.st_ino  # 0 on file systems that do not number their files
        }

    def includes(self, status: os.stat_result) -> bool:
        """Whether this is one of them by another name: a hard link, or a second mount."""
        return (status.st_dev, status.st_ino) in self._identities
