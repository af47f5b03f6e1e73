"""Starts Deskgate when the person logs in."""

import re

from deskgate.errors import DeskgateError
from deskgate.locations import Locations
from deskgate.system.run_folder import deskgate_home
from deskgate_installers.autostart.places import Place, place_for
from deskgate_installers.errors import explained
from deskgate_installers.programs import app_command, is_runnable

_HEADLESS = "--headless"
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def is_on() -> bool:
    return working_entry() is not None


def working_entry() -> str | None:
    """Where the entry is that will start this instance at the next login."""
    with explained("the login entry"):
        for place in _places():
            if (program := place.program()) and is_runnable(program):
                return str(place)
    return None


def vanished_program() -> str | None:
    """What an entry names that is no longer there to start."""
    with explained("the login entry"):
        programs = (place.program() for place in _places())
        return next((each for each in programs if each and not is_runnable(each)), None)


def turn_on(*, headless: bool = False) -> None:
    chosen = _place(headless)
    with explained("the login entry"):
        chosen.write(_command(headless))
        for place in _places():
            if str(place) != str(chosen):  # two entries would race at login
                place.delete()


def turn_off() -> None:
    with explained("the login entry"):
        for place in _places():
            place.delete()


def repair() -> None:
    """Point an entry whose program has gone at this install. One that works is left alone."""
    with explained("the login entry"):
        for place in _places():
            if (program := place.program()) and not is_runnable(program):
                place.write(_command(headless=_HEADLESS in place.read()))


def _command(headless: bool) -> list[str]:
    command = [*app_command(), "--at-login"]
    if headless:
        command.append(_HEADLESS)
    if home := deskgate_home():
        command += ["--instance", home]  # not every kind of entry can set a variable
    if path := next(filter(_UNWRITABLE.search, command), None):
        raise DeskgateError(
            f"A login entry cannot name {path!r}: it has a control character or is not UTF-8. "
            "Rename the folder."
        )
    return command


def _place(headless: bool) -> Place:
    return place_for("deskgate" + Locations.current().suffix, headless)


def _places() -> list[Place]:
    return [_place(headless=False), _place(headless=True)]
