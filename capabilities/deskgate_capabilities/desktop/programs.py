"""Runs the system's helper programs. The caller sets the deadline, by cancelling."""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from deskgate.errors import CallError
from deskgate.text import byte_size

_LONGEST_COMPLAINT = 2000


class Outcome(NamedTuple):
    exit_code: int
    output: bytes
    complaint: str


async def read_from(argv: Sequence[str], most_bytes: int) -> Outcome:
    async with _running(argv, DEVNULL, PIPE) as process:
        assert process.stdout and process.stderr
        output = await _read_up_to(process.stdout, most_bytes + 1)
        if len(output) > most_bytes:
            raise too_large(most_bytes)
        complaint = await _read_up_to(process.stderr, _LONGEST_COMPLAINT)
        return Outcome(await process.wait(), output, complaint.decode(errors="replace").strip())


async def feed_to(argv: Sequence[str], content: bytes) -> int:
    """The exit code. What the program leaves running in the background outlives Deskgate."""
    # The background process would inherit an output pipe and hold it open.
    async with _running(argv, PIPE, DEVNULL) as process:
        await process.communicate(content)
        return await process.wait()


def too_large(most_bytes: int) -> CallError:
    return CallError(
        "too_large",
        f"The content is larger than {byte_size(most_bytes)}. "
        "Ask the person to save it as a file in an exposed folder.",
    )


@asynccontextmanager
async def _running(argv: Sequence[str], stdin: int, output: int) -> AsyncIterator[Process]:
    try:
        process = await asyncio.create_subprocess_exec(
            *argv,
            stdin=stdin,
            stdout=output,
            stderr=output,
            env={**os.environ, "LC_ALL": "C"},  # complaints are told apart by their words
            start_new_session=True,
        )
    except OSError as error:
        raise CallError(
            "unavailable", f"{argv[0]} cannot be started: {error.strerror}. Tell the person."
        ) from None
    try:
        yield process
    except BaseException:
        await _end(process)
        raise


async def _end(process: Process) -> None:
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # wl-paste reads through a child
    await process.communicate()  # a full pipe has to be emptied before it closes


async def _read_up_to(stream: asyncio.StreamReader, count: int) -> bytes:
    try:
        return await stream.readexactly(count)
    except asyncio.IncompleteReadError as ended:
        return ended.partial
