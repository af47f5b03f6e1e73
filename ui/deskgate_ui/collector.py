"""Keeps Python's garbage collector from stalling the window.

A full collection stops every thread while it walks every object, and Qt and the MCP SDK bring
hundreds of thousands that live for ever. So whatever survives a slow collection is left out of
later ones. Such an object is still freed with its last reference, unless it is in a cycle.
"""

import gc
import time
from collections.abc import Mapping

_SLOW_SECONDS = 0.015
_FULL = 2

_began = 0.0


def keep_collections_short() -> None:
    if _note not in gc.callbacks:
        gc.callbacks.append(_note)


def _note(phase: str, details: Mapping[str, int]) -> None:
    global _began
    if details["generation"] != _FULL:
        return
    if phase == "start":
        _began = time.thread_time()
    elif time.thread_time() - _began > _SLOW_SECONDS:
        gc.freeze()
