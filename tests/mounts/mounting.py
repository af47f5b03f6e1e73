"""Mounts the small server in a real service."""

import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import psutil
import tomlkit

from deskgate_capabilities.mounts.extension import Mounts
from tests.support.gate import running
from tests.support.waiting import eventually

SERVER = str(Path(__file__).with_name("server.py"))


def local(*flags, **settings):
    return {"command": sys.executable, "args": [SERVER, "stdio", *flags], **settings}


@contextmanager
def served(transport, *flags):
    """The settings that reach the server, and its process."""
    argv = [sys.executable, SERVER, transport, *flags]
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as process:
        try:
            url = f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
            yield {"url": url, "type": "sse" if transport == "sse" else "http"}, process
        finally:
            process.kill()


def config_of(**mounts):
    return tomlkit.dumps({"mounts": {k: {"call": "allow"} | each for k, each in mounts.items()}})


@asynccontextmanager
async def mounted(home, *, connected=True, **mounts):
    def extensions(service):
        return [Mounts(service.locations)]

    async with running(home, lambda _: [], config_of(**mounts), extensions=extensions) as app:
        assert app.service.status().config_error is None
        for name in mounts if connected else ():
            await reaches(app, name, "connected")
        yield app


def status_of(app, name):
    return next(each for each in app.service.status().mounts if each.name == name)


async def reaches(app, name, state):
    try:
        await eventually(lambda: status_of(app, name).state == state)
    except AssertionError:
        raise AssertionError(f"never {state}: {status_of(app, name)}") from None
    return status_of(app, name)


def paths_of(app):
    return {each.path: each for each in app.service.catalog.describe()}


async def use(app, tool, /, mount="m", **arguments):
    return (await app.call("POST", f"/mcp/{mount}/{tool}", **arguments))["structured"]


async def pages_from(app, page, **arguments):
    pages = [page]
    while "next" in pages[-1]:
        ticket, cursor = pages[-1]["ticket"], pages[-1]["next"]
        pages.append(
            await app.call("POST", "/calls/wait", ticket=ticket, cursor=cursor, **arguments)
        )
    return pages


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
