"""The listening end of the owner-only local socket."""

import asyncio
import os
import sys
from collections.abc import Callable
from pathlib import Path

from deskgate.limits import MESSAGE_BYTES
from deskgate.system import local_socket

OnConnection = Callable[[asyncio.StreamReader, asyncio.StreamWriter], None]

if sys.platform == "win32":
    import secrets

    from deskgate import storage

    async def listen(run_folder: Path, on_connection: OnConnection) -> Callable[[], None]:
        """Returns the function that stops listening.

        By default only a pipe's owner and administrators may write to it, and the app says
        nothing until it is asked.
        """
        loop = asyncio.get_running_loop()
        assert isinstance(loop, asyncio.ProactorEventLoop)
        name = rf"\\.\pipe\deskgate-{secrets.token_hex(16)}"
        (server,) = await loop.start_serving_pipe(
            lambda: asyncio.StreamReaderProtocol(
                asyncio.StreamReader(MESSAGE_BYTES), on_connection
            ),
            name,
        )
        pipe_file = Path(local_socket.pipe_file(str(run_folder)))
        storage.save(pipe_file, f"{os.getpid()} {name}".encode())

        def stop() -> None:
            server.close()
            pipe_file.unlink(missing_ok=True)

        return stop

else:
    import socket

    async def listen(run_folder: Path, on_connection: OnConnection) -> Callable[[], None]:
        """Returns the function that stops listening. The caller holds the instance lock."""
        path = run_folder / "socket"
        path.unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        local_socket.with_address(str(run_folder), listener.bind)
        os.chmod(path, 0o600)
        server = await asyncio.start_unix_server(on_connection, sock=listener, limit=MESSAGE_BYTES)

        def stop() -> None:
            server.close()
            path.unlink(missing_ok=True)

        return stop
