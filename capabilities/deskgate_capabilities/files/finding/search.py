"""GET /files/search"""

import itertools
import os
from collections.abc import Iterator
from typing import Annotated

from deskgate.gate.arguments import CursorArguments, about
from deskgate.gate.endpoint import Plan, Result
from deskgate.text import shortened
from deskgate_capabilities.files.arguments import (
    EncodingArgument,
    GlobArgument,
    IgnoredArgument,
    PathArgument,
)
from deskgate_capabilities.files.finding.find import as_prefix, relative_glob
from deskgate_capabilities.files.finding.matching import Matcher, UnsearchableError
from deskgate_capabilities.files.finding.selection import compile_glob, select
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.looking import plan_look
from deskgate_capabilities.files.names import shown
from deskgate_capabilities.files.opening import open_file
from deskgate_capabilities.files.walk import Skipped, Visit

MOST_LINES = 50_000  # matches and their context together


class SearchArguments(CursorArguments, frozen=True, kw_only=True):
    path: PathArgument
    pattern: Annotated[str, about("Plain text unless `regex`.", min_length=1, max_length=4096)]
    regex: Annotated[bool, about("RE2 syntax.")] = False
    ignore_case: bool = False
    glob: GlobArgument = "*"
    context: Annotated[int, about("Lines around each match.", ge=0, le=100)] = 0
    ignored: IgnoredArgument = False
    encoding: EncodingArgument | None = None


def plan_search(guard: Guard, arguments: SearchArguments) -> Plan:
    glob = compile_glob(relative_glob(arguments.glob, arguments.path), contents=True)
    matcher = Matcher(
        arguments.pattern,
        regex=arguments.regex,
        ignore_case=arguments.ignore_case,
        context=arguments.context,
        encoding=arguments.encoding,
    )
    skipped, prefix = Skipped(), as_prefix(arguments.path)

    def in_tree(place: Place) -> Iterator[Result]:
        for visit, names in select(guard, place, glob, arguments.ignored, skipped):
            for name in names:
                if (kind := visit.entries[name]) == "file":
                    yield from in_entry(visit, name)
                elif kind != "directory":
                    skipped.add("link" if kind == "link" else "special", visit.prefix + name)

    def in_entry(visit: Visit, name: str) -> Iterator[Result]:
        try:
            descriptor = visit.directory.open_descriptor(name)
            try:
                matches = matcher.matches(descriptor)
                if matches and not guard.private.includes(os.fstat(descriptor)):
                    path = shown(prefix + visit.prefix + name)
                    yield from ({"path": path, **match} for match in matches)
            finally:
                os.close(descriptor)
        except UnsearchableError as error:
            skipped.add(error.args[0], visit.prefix + name)
        except OSError:
            skipped.add("unreadable", visit.prefix + name)

    def in_file(place: Place) -> Iterator[Result]:
        with open_file(place) as file:
            try:
                yield from (
                    {"path": arguments.path, **each} for each in matcher.matches(file.fileno())
                )
            except UnsearchableError as error:
                skipped.add(error.args[0], place.name)

    def search(place: Place) -> Result:
        most = MOST_LINES // (2 * arguments.context + 1)
        found = in_tree(place) if place.is_directory else in_file(place)
        matches = list(itertools.islice(found, most + 1))
        if len(matches) > most:
            skipped.stopped = f"at {most:,} matches; narrow `path`, `glob` or `pattern`"
        return {"matches": matches[:most], **skipped.as_fields()}

    verb = f'search for "{shortened(arguments.pattern)}" in'
    return plan_look(guard, arguments.path, verb, search)
