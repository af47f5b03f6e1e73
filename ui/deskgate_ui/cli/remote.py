"""Talks to the running app over its local socket."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from deskgate.errors import CallError, DeskgateError
from deskgate.limits import MESSAGE_BYTES
from deskgate.system.local_socket import Connection
from deskgate.system.run_folder import deskgate_home, run_folder

_PATIENCE_SECONDS = 10


class NotRunning(CallError):
    def __init__(self) -> None:
        super().__init__("offline", "Deskgate is not running. Start it with `deskgate`.")


def replies(op: str, **fields: Any) -> Iterator[dict[str, Any]]:
    """Each is `{"ok", "data" or "error"}`. They end when the app closes the connection."""
    request = json.dumps({"op": op, **fields}).encode() + b"\n"
    if len(request) > MESSAGE_BYTES:
        raise CallError("too_large", "The request is over 16 MB. Send it in smaller parts.")
    waits_for_others = op == "call" or fields.get("follow")
    seconds = None if waits_for_others else _PATIENCE_SECONDS
    try:
        connection = Connection(run_folder(deskgate_home()), seconds)
    except OSError:
        raise NotRunning from None
    try:
        with closing(connection), suppress(ConnectionError):
            connection.send(request)
            for line in connection.lines:
                if line.endswith(b"\n"):
                    yield json.loads(line)
    except TimeoutError:
        raise DeskgateError(
            "Deskgate is running but does not answer. If it was suspended (Ctrl-Z), continue it; "
            "otherwise end its process."
        ) from None


def reply(op: str, **fields: Any) -> dict[str, Any]:
    for answer in replies(op, **fields):
        return answer
    raise CallError("offline", "Deskgate stopped before it answered. See `deskgate log`.")


def ask(op: str, **fields: Any) -> Any:
    return data_of(reply(op, **fields))


def tell_if_running(op: str, **fields: Any) -> bool:
    """Whether the app was there to hear it."""
    try:
        ask(op, **fields)
    except CallError:  # not running, or just stopping
        return False
    return True


def data_of(answer: dict[str, Any]) -> Any:
    if not answer["ok"]:
        raise DeskgateError(answer["error"]["message"])
    return answer["data"]
