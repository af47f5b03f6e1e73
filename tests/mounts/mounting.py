"""Mounts the small server in a real service."""

import asyncio
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import psutil
import pytest
import tomlkit

from deskgate.catalog import Invocation
from deskgate_capabilities.mounts.extension import Mounts
from tests.support.gate import running
from tests.support.hub import certificate
from tests.support.systems import WINE
from tests.support.waiting import eventually

SERVER = str(Path(__file__).with_name("server.py"))


def local(way="stdio", *more, **settings):
    return {"command": sys.executable, "args": [SERVER, way, *more], **settings}


def remote(port, way, **settings):
    kind = "sse" if way.startswith("sse") else "http"
    usual = {"type": kind, "allow_other_user": WINE}  # which does not say who listens
    return {"url": f"http://127.0.0.1:{port}/{way}", **usual, **settings}


@contextmanager
def served(port=0, *cert_and_key):
    """The port on which the server listens."""
    argv = [sys.executable, SERVER, "http", str(port), *cert_and_key]
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()


@pytest.fixture(scope="module")
def port():
    with served() as port:
        yield port


def tls_for_loopback(folder):
    """A server's context, and the file of its authority."""
    settings, ca_file = certificate(folder)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(settings["tls_cert"], settings["tls_key"])
    return tls, str(ca_file)


def watched(app, path, heard, **arguments):
    """Starts a call, whose progress goes to `heard`."""
    invocation = Invocation("POST", path, body=arguments, caller="cli", on_progress=heard.append)
    return asyncio.create_task(app.service.catalog.invoke(invocation))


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
