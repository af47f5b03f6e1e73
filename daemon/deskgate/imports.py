"""Loads slow modules off the event loop."""

import importlib
import threading
from types import ModuleType

from deskgate.workers import in_worker

# Two threads that enter the MCP SDK by different modules deadlock, and both imports fail.
_one_at_a_time = threading.Lock()


async def imported(name: str) -> ModuleType:
    def load() -> ModuleType:
        with _one_at_a_time:
            return importlib.import_module(name)

    return await in_worker(load)
