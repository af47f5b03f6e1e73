"""GET /files/folders, /files/info and /files/list"""

import errno
import functools
import os
import stat
import time
from contextlib import suppress
from typing import Annotated

from deskgate.config.model import Config
from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, CursorArguments, about
from deskgate.gate.endpoint import Plan, Result
from deskgate_capabilities.files.arguments import PathArgument
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.looking import plan_look
from deskgate_capabilities.files.names import shown
from deskgate_capabilities.files.opening import status_of, version_of
from deskgate_capabilities.files.roots import Root
from deskgate_capabilities.files.stalls import Stalled
from deskgate_capabilities.files.system import kind_of
from deskgate_capabilities.files.walk import DEEPEST, Skipped, readable_tree

MOST_ENTRIES = 100_000


class InfoArguments(Arguments, frozen=True, kw_only=True):
    path: PathArgument


class ListArguments(CursorArguments, frozen=True, kw_only=True):
    path: PathArgument
    depth: Annotated[int, about("Levels to list.", ge=1, le=DEEPEST)] = 1


def describe_folders(config: Config) -> str:
    if not config.folders:
        return "List the exposed folders. None is exposed yet; only the person can add one."
    return (
        f"List the exposed folders and what is allowed in them: {', '.join(config.folders)}. "
        "A path may start with one of these names."
    )


def plan_folders(guard: Guard, _: Arguments) -> Plan:
    def describe(root: Root) -> Result:
        place = guard.place_at(root.route().real, is_directory=True)
        closed = place.hidden or not place.roots
        return {
            "name": root.name,
            "path": shown(root.configured),
            "read": "deny" if closed else place.decision("files.read"),
            "write": "deny" if closed else place.decision("files.write"),
            "state": "online" if root.is_online() else "offline",
        }

    return Plan("list the exposed folders", (), lambda: {"folders": [*map(describe, guard.roots)]})


def plan_info(guard: Guard, arguments: InfoArguments) -> Plan:
    def info(place: Place) -> Result:
        status = _status(place)
        result = _facts(status) | {
            "path": shown(place.path),
            "accessed": _moment(int(status.st_atime)),
            "changed": _moment(int(status.st_ctime)),
            "mode": f"{stat.S_IMODE(status.st_mode):04o}",
            "version": version_of(status),
            "size": status.st_size,
        }
        if born := getattr(status, "st_birthtime", None):
            result["created"] = _moment(int(born))
        return result

    return plan_look(guard, arguments.path, "look at", info)


def plan_list(guard: Guard, arguments: ListArguments) -> Plan:
    return plan_look(guard, arguments.path, "list", lambda place: _list(place, arguments.depth))


def _list(place: Place, depth: int) -> Result:
    if kind_of(_status(place)) != "directory":
        raise CallError("invalid", f"{place.label} is not a directory. Read it with /files/read.")
    skipped = Skipped()
    entries: list[Result] = []
    for visit in readable_tree(place, skipped):
        for name in sorted(visit.entries)[: MOST_ENTRIES + 1 - len(entries)]:
            try:
                status = visit.status(name)
            except Stalled:
                skipped.add("offline", visit.prefix + name)
                del visit.entries[name]
            except OSError:
                skipped.add("unreadable", visit.prefix + name)
            else:
                if status:
                    entries.append({"name": shown(visit.prefix + name), **_facts(status)})
        if len(entries) > MOST_ENTRIES:
            skipped.stopped = f"at {MOST_ENTRIES:,} entries; lower `depth`, or use /files/find"
            break
        if visit.depth == depth:
            visit.entries.clear()
    if depth > 1:
        entries.sort(key=lambda entry: entry["name"].replace("/", "\0"))
    return {"entries": entries[:MOST_ENTRIES], **skipped.as_fields()}


def _status(place: Place) -> os.stat_result:
    status = status_of(place.path)
    if status is None or kind_of(status) == "link":
        code = errno.ELOOP if status else errno.ENOENT
        raise OSError(code, os.strerror(code))
    return status


def _facts(status: os.stat_result) -> Result:
    kind = kind_of(status)
    size = status.st_size if kind == "file" else 0
    return {"type": kind, "size": size, "modified": _moment(int(status.st_mtime))}


@functools.lru_cache(maxsize=1024)  # the files of a directory share few times
def _moment(seconds: int) -> str:
    with suppress(OSError, OverflowError):  # a file can claim any time at all
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
    return ""
