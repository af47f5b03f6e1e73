"""GET /files/read-many"""

import re
from functools import partial
from typing import Annotated, cast

from deskgate.errors import CallError
from deskgate.gate.arguments import CursorArguments, about
from deskgate.gate.endpoint import Plan, Preview, Result
from deskgate.gate.paging import wrong_cursor
from deskgate.gate.settings import denial
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.looking import plan_look
from deskgate_capabilities.files.reading.read import ReadArguments, read

_WIDEST_CHARACTER_BYTES = 4


class ReadManyArguments(CursorArguments, frozen=True, kw_only=True):
    paths: Annotated[
        tuple[str, ...], about("Text files or documents.", min_length=1, max_length=200)
    ]


class _Page:
    """What one page has left to give, as its files are read in turn."""

    def __init__(self, arguments: ReadManyArguments) -> None:
        parts = re.fullmatch(r"([0-9]{1,3}):(.*)", arguments.cursor or "0:")
        if not parts or int(parts[1]) >= len(arguments.paths):
            raise wrong_cursor()
        self.first = int(parts[1])
        self.cursor: str | None = parts[2] or None
        self.room = arguments.max_bytes

    def read(self, path: str, place: Place) -> Result:
        result = read(place, ReadArguments(path=path, cursor=self.cursor, max_bytes=self.room))
        if result.pop("image", None):
            raise CallError("invalid", f"{place.label} is an image. Read it with /files/read.")
        self.room -= len(result["text"].encode())
        return result


def plan_read_many(guard: Guard, arguments: ReadManyArguments) -> Plan:
    page = _Page(arguments)
    paths = arguments.paths[page.first :]
    plans = [_plan_one(guard, path, page) for path in paths]
    possible = [plan for plan in plans if isinstance(plan, Plan)]

    def run() -> Result:
        files: list[Result] = []
        for number, (path, plan) in enumerate(zip(paths, plans, strict=True), start=page.first):
            if page.room < _WIDEST_CHARACTER_BYTES:
                return {"files": files, "next": f"{number}:"}
            files.append({"path": path, **_outcome(plan)})
            page.cursor = None
            if "next" in files[-1]:
                return {"files": files, "next": f"{number}:{files[-1]['next']}"}
        return {"files": files}

    return Plan(
        possible[0].summary if len(possible) == 1 else f"read {len(possible) or len(paths)} files",
        tuple(effect for plan in possible for effect in plan.effects),
        run,
        lambda: Preview("text", "\n".join(plan.summary for plan in possible)),
    )


def _plan_one(guard: Guard, path: str, page: _Page) -> Plan | CallError:
    """One refused file must not refuse the others."""
    try:
        plan = plan_look(guard, path, "read", partial(page.read, path))
    except CallError as error:
        return error
    verdict = guard.context.decide(*plan.effects)
    return denial(verdict) if verdict.decision == "deny" else plan


def _outcome(plan: Plan | CallError) -> Result:
    try:
        if isinstance(plan, CallError):
            raise plan
        if plan.failure:
            raise plan.failure
        return cast(Result, plan.run())
    except CallError as error:
        return {"error": error.to_json()}
