import json
import os
import sys
import uuid

import psutil
import pytest

from deskgate_capabilities.processes.capability import processes_capability
from tests.support.gate import running
from tests.support.systems import WINDOWS

ALLOWED = dict.fromkeys(["list", "kill", "run", "network", "unconfined"], "allow")


def settings_for(folder, *, write="allow", hide=(), extra="", **processes):
    levels = "".join(f'{name} = "{level}"\n' for name, level in (ALLOWED | processes).items())
    return (
        f"[processes]\n{levels}\n[folders.work]\npath = {json.dumps(str(folder))}\n"
        f'write = "{write}"\nhide = {json.dumps(list(hide))}\n{extra}'
    )


class Agent:
    """Calls the endpoints of a real service, with one exposed folder named "work"."""

    def __init__(self, gate, folder):
        self.gate = gate
        self.folder = folder

    async def configure(self, **settings):
        await self.gate.configure(settings_for(self.folder, **settings))

    def run(self, *argv, **arguments):
        arguments = {"cwd": "work", "argv": list(argv) or None} | arguments
        return self.gate.call("POST", "/processes/run", **arguments)

    def shell(self, line, **arguments):
        return self.run(shell=line, **arguments)

    def output(self, job, **arguments):
        return self.gate.call("GET", "/processes/output", job=job["job"], **arguments)

    def input(self, job, text="", **arguments):
        return self.gate.call("POST", "/processes/input", job=job["job"], text=text, **arguments)

    def kill(self, **arguments):
        return self.gate.call("POST", "/processes/kill", **arguments)

    async def list(self, **arguments):
        return (await self.gate.call("GET", "/processes/list", **arguments))["processes"]

    async def read_until(self, job, wanted):
        text = job["text"]
        while wanted not in text:
            more = await self.output(job, wait_seconds=0.05)
            text += more["text"]
            assert wanted in text or "exit_code" not in more, text
        return text


class Sleepers:
    """`sleep` commands that only this test can have started."""

    def __init__(self):
        self.seconds = f"120.{uuid.uuid4().int % 10**12}"
        self.command = f"sleep {self.seconds}"

    def alive(self):
        everyone = psutil.process_iter(["cmdline"])
        return [each for each in everyone if (each.info["cmdline"] or [])[1:] == [self.seconds]]


@pytest.fixture(autouse=not WINDOWS)
def quick_login(monkeypatch, tmp_path_factory):
    """A login shell that skips the machine's own profile, which may be slow."""
    shell = tmp_path_factory.mktemp("shell") / "login"
    shell.write_text('#!/bin/sh\n[ -f ~/.profile ] && . ~/.profile\neval "$4"\n')
    shell.chmod(0o755)
    monkeypatch.setenv("SHELL", str(shell))
    monkeypatch.setenv("PATH", os.defpath + ":/usr/local/bin")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def settings(folder):
    return lambda **changes: settings_for(folder, **changes)


@pytest.fixture
async def agent(tmp_path, folder):
    def capabilities(locations):
        return [processes_capability(locations)]

    async with running(tmp_path / "instance", capabilities, settings_for(folder)) as gate:
        yield Agent(gate, folder)


@pytest.fixture
def sleepers():
    return Sleepers()


@pytest.fixture(params=[False, True], ids=["confined", "unconfined"])
def unconfined(request):
    if not request.param and sys.platform != "linux":
        pytest.skip("Linux only: no other system has a sandbox")
    return request.param
