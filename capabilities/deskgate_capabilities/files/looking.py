"""The plan that every endpoint which only looks at one path shares."""

from collections.abc import Callable

from deskgate.gate.endpoint import Plan, Result
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.lookalike import ambiguous, lookalikes, real_name
from deskgate_capabilities.files.opening import explaining


def plan_look(guard: Guard, path: str, verb: str, look: Callable[[Place], Result]) -> Plan:
    named = guard.resolve(path)
    near = lookalikes(guard, named)
    places = near or [named]
    effects = tuple(each.effect("files.read", tree=each.is_directory) for each in places)
    if len(near) > 1:
        return Plan.failing(f"{verb} {named.label}", effects, ambiguous(named, near), effects)
    place = places[0]

    def run() -> Result:
        with explaining(place.label):
            return look(place) | (real_name(place) if near else {})

    return Plan(f"{verb} {place.label}", effects, run)
