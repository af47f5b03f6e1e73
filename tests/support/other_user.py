"""A loopback listener that belongs to another user."""

import asyncio
import ctypes
import os
import socket
import sys

import pytest

as_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can listen as another user"
)


class Listener:
    """Listens as another user, and keeps what each connection sends first."""

    def __init__(self, uid, host="127.0.0.1", port=0):
        self.uid, self.heard = uid, asyncio.Queue()
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.socket = self.as_user(
            lambda: socket.create_server((host, port), family=family, dualstack_ipv6=":" in host)
        )
        self.socket.setblocking(False)
        self.port = self.socket.getsockname()[1]

    def as_user(self, action):
        # The kernel keeps the uid that made a socket. setfsuid changes it for this thread only.
        setfsuid = ctypes.CDLL(None).setfsuid
        setfsuid(self.uid)
        try:
            return action()
        finally:
            setfsuid(0)

    def accept(self):
        connection, _ = self.as_user(self.socket.accept)
        loop = asyncio.get_running_loop()

        def hear():
            loop.remove_reader(connection)
            with connection:
                self.heard.put_nowait(connection.recv(100))

        loop.add_reader(connection, hear)

    def __enter__(self):
        asyncio.get_running_loop().add_reader(self.socket, self.accept)
        return self

    def __exit__(self, *_):
        asyncio.get_running_loop().remove_reader(self.socket)
        self.socket.close()
