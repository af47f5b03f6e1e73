"""Ties a read to the very content that its prompt showed."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Plan, Preview, Result


class Reading(NamedTuple):
    result: Result
    preview: Preview


Read = Callable[[], Awaitable[Reading]]


def reading_plan(summary: str, effect: Effect, read: Read, read_unseen: Read | None = None) -> Plan:
    """Reads once: for the prompt, or else for the run, there with `read_unseen` if given."""
    shown: Reading | None = None

    async def preview() -> Preview:
        nonlocal shown
        shown = await read()
        return shown.preview

    async def run() -> Result:
        return (shown or await (read_unseen or read)()).result

    return Plan(summary, (effect,), run, preview)
