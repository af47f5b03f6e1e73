"""A folder as agents would see it, for the person who is choosing what to hide. It blocks."""

from collections import deque
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from deskgate.config.meaning import resolve
from deskgate.config.model import Config
from deskgate.config.problems import ConfigError
from deskgate.errors import DeskgateError
from deskgate.gate.endpoint import Context
from deskgate.locations import Locations
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.opening import Directory

MOST_ENTRIES = 1500
MOST_IN_A_DIRECTORY = 200

Sight = Literal["visible", "asks", "denied", "hidden", "built_in"]


class Entry(NamedTuple):
    names: tuple[str, ...]  # from the folder's root
    is_directory: bool
    sight: Sight  # "hidden" by one of the patterns, or by the "built_in" list


class Overview(NamedTuple):
    entries: list[Entry]  # each after its directory
    is_whole: bool


def overview(locations: Locations, config: Config, folder: str, hide: Sequence[str]) -> Overview:
    """With `hide` in place of the folder's patterns. Shallow entries come first, up to a bound."""
    # The same walk with no patterns tells which list hides an entry.
    waiting: deque[tuple[tuple[str, ...], Place, Place]] = deque(
        [((), _root(locations, config, folder, hide), _root(locations, config, folder, ()))]
    )
    entries: list[Entry] = []
    is_whole = True
    while waiting and len(entries) < MOST_ENTRIES:
        names, place, plain = waiting.popleft()
        listed = _listing(place)
        room = min(MOST_IN_A_DIRECTORY, MOST_ENTRIES - len(entries))
        if len(listed) > room:
            is_whole = False
            # What differs from its directory is what the person came to see.
            notable = place.notable([name for name, _ in listed])
            kept = set(sorted(listed, key=lambda each: each[0] not in notable)[:room])
            listed = [each for each in listed if each in kept]
        for name, is_directory in listed:
            child, plain_child = place.child(name, is_directory), plain.child(name, is_directory)
            sight = _sight(child, plain_child)
            entries.append(Entry((*names, name), is_directory, sight))
            if is_directory and sight in ("visible", "asks") and child.roots[0].is_online():
                waiting.append(((*names, name), child, plain_child))
    return Overview(entries, is_whole and not waiting)


def _root(locations: Locations, config: Config, folder: str, hide: Sequence[str]) -> Place:
    if folder not in config.folders:
        raise DeskgateError(f'The folder "{folder}" has been removed meanwhile.')
    folders = config.folders | {folder: replace(config.folders[folder], hide=tuple(hide))}
    try:
        draft = resolve(replace(config, folders=folders))
    except ConfigError as error:
        raise DeskgateError(error.message) from None
    # No rule names the empty caller, so this is what holds for every agent.
    return Guard(locations, Context(draft, "")).resolve(folder)


def _listing(place: Place) -> list[tuple[str, bool]]:
    """Names, and whether each is a directory. Directories come first."""
    try:
        with Directory(place.path) as directory:
            kinds = directory.entries()
    except OSError:
        return []  # nor could an agent list it
    listed = [(name, kind == "directory") for name, kind in kinds.items()]
    return sorted(listed, key=lambda each: (not each[1], each[0].casefold()))


def _sight(place: Place, without_patterns: Place) -> Sight:
    if place.hidden:
        return "built_in" if without_patterns.hidden else "hidden"
    sights: dict[str, Sight] = {"allow": "visible", "ask": "asks", "deny": "denied"}
    return sights[place.decision("files.read")]
