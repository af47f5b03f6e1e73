"""GET /files/find"""

import os

from deskgate.errors import CallError
from deskgate.gate.arguments import CursorArguments
from deskgate.gate.endpoint import Plan, Result
from deskgate_capabilities.files.arguments import GlobArgument, IgnoredArgument, PathArgument
from deskgate_capabilities.files.finding.listing import MOST_ENTRIES
from deskgate_capabilities.files.finding.selection import compile_glob, select
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.looking import plan_look
from deskgate_capabilities.files.names import shown
from deskgate_capabilities.files.walk import Skipped


class FindArguments(CursorArguments, frozen=True, kw_only=True):
    path: PathArgument
    glob: GlobArgument = "*"
    ignored: IgnoredArgument = False


def plan_find(guard: Guard, arguments: FindArguments) -> Plan:
    glob = compile_glob(relative_glob(arguments.glob, arguments.path))

    def find(place: Place) -> Result:
        if not place.is_directory and os.path.lexists(place.path):
            raise CallError(
                "invalid", f"{place.label} is not a directory. Pass the one to look in."
            )
        skipped, start = Skipped(), as_prefix(arguments.path)
        paths: list[str] = []
        for visit, names in select(guard, place, glob, arguments.ignored, skipped):
            paths += [shown(start + visit.prefix + name) for name in names]
            if len(paths) > MOST_ENTRIES:
                skipped.stopped = f"at {MOST_ENTRIES:,} paths; narrow `path` or `glob`"
                break
        return {"paths": sorted(paths[:MOST_ENTRIES]), **skipped.as_fields()}

    return plan_look(guard, arguments.path, f'find "{arguments.glob}" in', find)


def as_prefix(path: str) -> str:
    """Results start the way the caller's path did, so each can be passed straight back."""
    return path.rstrip("/" + os.sep) + "/"


def relative_glob(glob: str, path: str) -> str:
    """Callers often repeat an absolute `path` at the start of the glob."""
    if os.path.isabs(path) and glob.startswith(prefix := as_prefix(path)):
        return "/" + glob.removeprefix(prefix)
    return glob or "*"
