"""A local server's process tree, as a transport for the SDK.

The SDK's own would leave the tree running if Deskgate were killed, and has no bound on a line.
"""

import asyncio
import os
import queue
import re
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import mcp_types as types
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.shared.message import SessionMessage

from deskgate.config.model import Mount
from deskgate.errors import CallError
from deskgate.text import shortened
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.failures import LARGEST_MESSAGE_BYTES, Lost, TooLarge
from deskgate_capabilities.mounts.server_log import ServerLog
from deskgate_capabilities.processes.environment import current_login
from deskgate_capabilities.processes.masking import masked
from deskgate_capabilities.processes.programs import check_arguments, find_program
from deskgate_capabilities.processes.streams import ChildEnds
from deskgate_capabilities.processes.trees import Launch, start_unconfined

_GRACE_SECONDS = 1
_READ_AHEAD = 8  # messages
# The first group is what stays: any other escape, or a whole surrogate pair.
_HALF_A_CHARACTER = re.compile(r"(\\ud[89ab]..\\ud[c-f]..|\\[^u])|\\ud[89a-f]..", re.IGNORECASE)


@asynccontextmanager
async def local_transport(
    mount: Mount, log: ServerLog, lose: Callable[[Lost], None]
) -> AsyncIterator[tuple[Any, Any]]:
    launch = await in_worker(_launch_of, mount)
    with anyio.CancelScope(shield=True):
        process = await in_worker(_Process, launch, log, asyncio.get_running_loop(), lose)
    try:
        yield process, process
    finally:
        with anyio.CancelScope(shield=True):
            await process.end()


def _launch_of(mount: Mount) -> Launch:
    environment = current_login().environment(network=True, unconfined=True)
    environment |= {k.upper() if os.name == "nt" else k: v for k, v in mount.env.items()}
    cwd = os.path.expanduser(mount.cwd or "~")
    if not (os.path.isabs(cwd) and os.path.isdir(cwd)):
        raise Lost(f"Its cwd, {cwd}, is not a folder. Create it, or correct the config.")
    command = mount.command or ""
    if (program := find_program(command, cwd, environment["PATH"])) is None:
        advice = "Put its arguments in args" if " " in command else "Install it"
        raise Lost(f'The program "{command}" was not found. {advice}, or give its full path.')
    try:
        check_arguments((program, *mount.args))
    except CallError:
        raise Lost('A batch file cannot take & | < > ^ % ! or " in args. Use env.') from None
    return Launch((program, *mount.args), cwd, environment, terminal=False)


class _Process(ObjectReceiveStream[SessionMessage], ObjectSendStream[SessionMessage]):
    """Threads do the blocking reads and writes, since Windows cannot poll a pipe."""

    def __init__(
        self,
        launch: Launch,
        log: ServerLog,
        loop: asyncio.AbstractEventLoop,
        lose: Callable[[Lost], None],
    ) -> None:
        """Blocks until the program has started."""
        self._log, self._loop, self._lose = log, loop, lose
        self._received: asyncio.Queue[SessionMessage | Lost] = asyncio.Queue()
        self._room = threading.Semaphore(_READ_AHEAD)
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._queued_bytes = self._sent_bytes = 0
        self._is_ending = False
        self._ended = asyncio.Event()
        (stdin, writing), (reading, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
        ends = ChildEnds(stdin, stdout, stderr)
        try:
            self._tree = start_unconfined(launch, ends)
        except BaseException:
            ChildEnds(writing, reading, errors).close()
            raise
        finally:
            ends.close()
        log.note("[deskgate] started")
        _start(self._write, writing)
        _start(self._watch, _start(self._read, reading), _start(log.copy_from, errors))

    async def receive(self) -> SessionMessage:
        item = await self._received.get()
        if isinstance(item, Lost):
            self._lose(item)
            raise anyio.EndOfStream
        self._room.release()
        return item

    async def send(self, item: SessionMessage) -> None:
        line = item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
        if self._queued_bytes - self._sent_bytes > LARGEST_MESSAGE_BYTES:
            self._lose(Lost("It has stopped reading its input."))
            raise anyio.BrokenResourceError
        self._queued_bytes += len(line)
        self._unsent.put(line)

    async def aclose(self) -> None:
        """`end` does that, and is never cancelled."""

    async def end(self) -> None:
        """Closes its input, then asks it, then kills it."""
        self._is_ending = True
        self._room.release()
        self._unsent.put(None)
        for step in (None, self._tree.ask_to_end, self._tree.kill):
            if step:
                await in_worker(step)
            with anyio.move_on_after(_GRACE_SECONDS):
                await self._ended.wait()
                return

    def _write(self, descriptor: int) -> None:
        while (line := self._unsent.get()) is not None:
            rest = memoryview(line)
            with suppress(OSError):  # its exit is reported, with more to say
                while rest:
                    rest = rest[os.write(descriptor, rest) :]
            self._sent_bytes += len(line)
        os.close(descriptor)

    def _read(self, descriptor: int) -> None:
        with open(descriptor, "rb", buffering=65536) as pipe:
            while line := pipe.readline(LARGEST_MESSAGE_BYTES + 1):
                if len(line) > LARGEST_MESSAGE_BYTES:
                    self._tell(self._received.put_nowait, TooLarge())
                    return
                if (message := _parsed(line)) is None:
                    self._log.add(line)  # a banner, or a stray print
                elif not self._is_ending:
                    self._room.acquire()
                    self._tell(self._received.put_nowait, message)

    def _watch(self, *readers: threading.Thread) -> None:
        code = self._tree.wait()
        for reader in readers:
            reader.join(_GRACE_SECONDS)  # unless some other program holds the far end
        self._log.note(f"[deskgate] exited with code {code}")
        lines = list(self._log.last_lines)
        # A stack trace ends in frames or a version, and not always in its cause.
        telling = [each for each in lines if re.search("error|exception", each, re.I)] or lines
        said = f": {shortened(masked(telling[-1]))}" if telling else "."
        self._tell(self._received.put_nowait, Lost(f"It exited with code {code}{said}"))
        self._tell(self._ended.set)

    def _tell(self, function: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(function, *arguments)


def _start(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, name="deskgate-mount", daemon=True)
    thread.start()
    return thread


def _parsed(line: bytes) -> SessionMessage | None:
    validate = types.jsonrpc_message_adapter.validate_json
    with suppress(ValueError):
        return SessionMessage(validate(line, by_name=False))
    # JavaScript cuts strings through emoji, and a call must not hang for that.
    text = line.decode("utf-8-sig", errors="replace")
    with suppress(ValueError):
        mended = _HALF_A_CHARACTER.sub(lambda found: found[1] or "\ufffd", text)
        return SessionMessage(validate(mended, by_name=False))
    return None
