"""The commands that look at, or steer, the running app."""

import itertools
import json
import sys
import time
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

from deskgate.errors import CallError, DeskgateError
from deskgate.hub.quit_marker import mark_quit
from deskgate.system.run_folder import deskgate_home, run_folder
from deskgate.text import shortened, visible
from deskgate_ui.cli import remote
from deskgate_ui.cli.output import call_line, print_json, print_table

_STATES = {
    "paused": "paused: calls are refused until `deskgate resume`",
    "waiting": "waiting for your answer",
    "trouble": "in trouble",
    "connected": "connected",
    "ready": "ready, with no agent connected",
}
_TIME_TO_STOP_SECONDS = 15
_LONGEST_OVERLAP = 10_000  # calls that can be both in the history and in the news


def call(options: Namespace) -> int:
    try:
        arguments = _arguments(options.json, options.arguments)
        answer = remote.reply(
            "call", method=options.method.upper(), path=options.path, arguments=arguments
        )
    except CallError as error:
        answer = {"ok": False, "error": error.to_json()}
    print_json(answer, indent=2 if sys.stdout.isatty() else None)
    return 0 if answer["ok"] else 1


def undo(options: Namespace) -> None:
    arguments = {"change": options.change}
    result = remote.ask("call", method="POST", path="/files/undo", arguments=arguments)
    print(f"Undone. To take that back: deskgate undo {result['change']}")


def status(options: Namespace) -> int:
    try:
        status = remote.ask("status")
    except remote.NotRunning as error:
        print(json.dumps({"running": False}) if options.json else error.message)
        return 1
    if options.json:
        print_json(status)
        return 0
    print(f"Deskgate is {_STATES[status['state']]} ({status['mode']}, pid {status['pid']}).")
    hub = status["hub"]
    sections = {
        "Problems": [[problem] for problem in status["problems"]],
        "Folders": [
            [*folder_row(folder), "" if folder["online"] else "offline"]
            for folder in status["folders"]
        ]
        or [["none; expose one with `deskgate folder add PATH`"]],
        "MDP servers": [
            [server["name"], server["url"], server["state"], server["detail"]]
            for server in status["servers"]
        ],
        "Mounts": [
            [mount["name"], shortened(mount["target"], 60), mount_standing(mount)]
            for mount in status["mounts"]
        ],
        "Plugins": [[each["name"], each["state"], each["detail"]] for each in status["plugins"]],
        "Hub": [[hub["url"] or hub["detail"], hub["state"]]] if hub["state"] != "off" else [],
        "Clients of the hub": [
            [each["id"], each["name"], f"token: {each['token']}", f"paths: {each['paths']}"]
            for each in hub["clients"]
        ],
        "MCP hosts": [[host] for host in status["hosts"]],
        "Config": [[status["config_file"]]],
    }
    for title, rows in sections.items():
        if rows:
            print(f"{title}:")
            print_table(rows, indent="  ")
    return 0


def folder_row(folder: dict[str, Any]) -> list[str]:
    return [folder["name"], folder["path"], f"read: {folder['read']}", f"write: {folder['write']}"]


def mount_standing(mount: dict[str, Any] | None) -> str:
    """From its part of the status, which it has only while the app runs."""
    if mount is None:
        return "not running"
    state: str = mount["state"].replace("_", " ")
    if state == "connected":
        state += f", {mount['tools']} tool{'' if mount['tools'] == 1 else 's'}"
    return f"{state}: {mount['detail']}" if mount["detail"] else state


def catalog(options: Namespace) -> None:
    paths = remote.ask("catalog")
    if options.json:
        print_json(paths)
        return
    print_table(
        [each.get("method", "GET"), each["path"], each.get("description", "").partition(". ")[0]]
        for each in paths
    )


def log(options: Namespace) -> None:
    def show(record: dict[str, Any]) -> None:
        if options.json:
            print_json(record)
        else:
            print(call_line(record), flush=True)

    news = map(remote.data_of, remote.replies("log", follow=options.follow))
    running, early = True, []
    try:
        early = list(iter(partial(next, news, None), None))  # until the history is current
    except remote.NotRunning:
        running = False
    shown: deque[int] = deque(maxlen=_LONGEST_OVERLAP)
    for record in _stored_calls(options.lines):
        if not options.follow or record["duration_ms"] is not None:
            show(record)
            shown.append(record["id"])
    if options.follow and not running:
        raise remote.NotRunning
    overlap = set(shown)
    for record in itertools.chain(early, news):
        if record["id"] not in overlap:
            show(record)


def pause(options: Namespace) -> None:
    _set_paused(True)
    print("Paused. Calls are refused until `deskgate resume`.")


def resume(options: Namespace) -> None:
    _set_paused(False)
    print("Resumed.")


def stop(options: Namespace) -> None:
    from filelock import Timeout

    from deskgate_ui.instance import instance_lock

    lock = instance_lock()
    # Marked first, so that it also holds against an app that a relay is just starting.
    mark_quit(run_folder(deskgate_home()))
    deadline, asked = time.monotonic() + _TIME_TO_STOP_SECONDS, False
    while time.monotonic() < deadline:
        try:
            with lock.acquire(blocking=False):
                print("Stopped." if asked else "Deskgate is not running.")
                return
        except Timeout:
            asked = remote.tell_if_running("stop") or asked
            time.sleep(0.02)
    raise DeskgateError("Deskgate did not stop. End its process; the history will be intact.")


def _set_paused(paused: bool) -> None:
    from deskgate.locations import Locations

    # The file first, so that it also holds for an app that a host starts later.
    Locations.current().mark_paused(paused)
    remote.tell_if_running("pause", paused=paused)


def _stored_calls(count: int) -> Iterator[dict[str, Any]]:
    import msgspec

    from deskgate.history.database import each_of_latest, history_file
    from deskgate.locations import Locations

    return map(
        msgspec.to_builtins, each_of_latest(history_file(Locations.remembered().data), count)
    )


def _arguments(as_json: str | None, pairs: list[str]) -> dict[str, Any]:
    try:
        arguments = json.loads(sys.stdin.buffer.read() if as_json == "-" else as_json or "{}")
    except ValueError as error:
        raise CallError("invalid", f"--json is not valid JSON: {error}.") from None
    except RecursionError:
        raise CallError("too_large", "--json nests too deeply. Flatten it.") from None
    if not isinstance(arguments, dict):
        raise CallError("invalid", '--json takes an object, such as {"path": "notes/a.txt"}.')
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise CallError("invalid", f'Write "{visible(shortened(pair))}" as key=value.')
        if name in arguments:
            raise CallError("invalid", f'"{name}" is given twice. Give a list as JSON: ["a", "b"].')
        arguments[name] = value
    return arguments
