"""Waits for a condition. The deadlines only keep a failing test from hanging."""

import asyncio
import time

from tests.support.systems import WINE

PATIENCE = 60 if WINE else 15  # there each command takes seconds to start


async def eventually(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.005)
    return value


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value
