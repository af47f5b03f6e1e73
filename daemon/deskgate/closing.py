"""Lets a task that replaces another wait until that one has cleaned up."""

import asyncio


class Closing:
    """Cancelled tasks, each until it has ended.

    A successor asks here, and keeps no list of its own: a cancelled task keeps its frames, so
    through such a list each would keep all before it in memory.
    """

    def __init__(self) -> None:
        self._names: dict[asyncio.Task[None], str] = {}

    def cancel(self, task: asyncio.Task[None], name: str = "") -> None:
        task.cancel()
        self._names[task] = name
        task.add_done_callback(self._names.pop)

    async def ended(self, name: str | None = None, *, seconds: float | None = None) -> None:
        """Waits for the tasks of that name, or for all."""
        if tasks := [task for task, its in self._names.items() if name in (None, its)]:
            await asyncio.wait(tasks, timeout=seconds)
