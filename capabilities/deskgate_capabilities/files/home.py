"""What the guard needs to know of the home folder, whatever is exposed."""

import os

from deskgate.locations import Locations
from deskgate_capabilities.files.names import folded_path
from deskgate_capabilities.files.observations import Observations
from deskgate_capabilities.files.private import Private
from deskgate_capabilities.files.sensitive import RUNS_BY_ITSELF, SECRETS


class Home:
    """Its sets hold folded paths."""

    def __init__(self, locations: Locations, path: str) -> None:
        self._of = (locations, path)
        self._seen = seen = Observations()
        self.private = Private(locations, seen)
        real = seen.follow(os.path.abspath(path)).real
        secrets = list(SECRETS.links_in(real, seen))
        self.closed = set(map(folded_path, self.private.paths))
        self.secret = {folded_path(route.real) for route in secrets}
        self.links_to_secrets = {folded_path(each) for route in secrets for each in route.aliases}
        self.running = {folded_path(route.real) for route in RUNS_BY_ITSELF.links_in(real, seen)}
        self.names = set(map(os.path.basename, (*self.closed, *self.secret, *self.running)))

    def is_current(self, locations: Locations, path: str) -> bool:
        return self._of == (locations, path) and self._seen.still_hold()


_last: Home | None = None


def current_home(locations: Locations) -> Home:
    """Checking the last one takes a small part of the time that working it out does."""
    global _last
    home, path = _last, os.path.expanduser("~")
    if home is None or not home.is_current(locations, path):
        home = _last = Home(locations, path)
    return home
