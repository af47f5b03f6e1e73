"""Whether exposed folders are there right now, and where paths in them lead."""

import asyncio
import os
import threading
from collections.abc import Iterable

from deskgate.workers import in_worker

PATIENCE_SECONDS = 1

_looks: dict[str, asyncio.Future[bool]] = {}
_following: set[str] = set()
_last_real_paths: dict[str, str] = {}


async def online(paths: Iterable[str]) -> set[str]:
    """Those of `paths` that are folders. One that does not answer counts as offline."""
    looks = {path: _look_at(path) for path in paths}
    if looks:
        await asyncio.wait(looks.values(), timeout=PATIENCE_SECONDS)
    return {path for path, look in looks.items() if look.done() and look.result()}


def real_path(path: str) -> str:
    """Blocking, but not for long: on a drive that does not answer, where the path last led."""

    def follow() -> None:
        _last_real_paths[path] = os.path.realpath(path)
        _following.discard(path)

    if path not in _following:
        _following.add(path)
        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        thread.join(3 * PATIENCE_SECONDS)
    return _last_real_paths.get(path, path)


def _look_at(path: str) -> asyncio.Future[bool]:
    # A dead network drive never gives its thread back, so it gets no second one.
    if path not in _looks:
        _looks[path] = in_worker(os.path.isdir, path)
        _looks[path].add_done_callback(lambda _: _looks.pop(path))
    return _looks[path]
