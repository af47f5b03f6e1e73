import json
from contextlib import ExitStack
from functools import partial
from subprocess import DEVNULL

import tomlkit
from anyio.from_thread import start_blocking_portal

from deskgate.mdp import Auth, ClientInfo, MdpClient
from tests.benchmarks.report import duration, size, times
from tests.benchmarks.timing import contender, race, resident_bytes
from tests.support.app import App
from tests.support.host import Host
from tests.support.hub import certificate, echo
from tests.support.hub_app import free_port
from tests.support.waiting import wait_until

CLIENTS, PATHS = 200, 50
SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "string", "description": "Which of the items."},
        "limit": {"type": "integer", "description": "How many of its parts to return."},
    },
    "required": ["id"],
}

TITLE = "The hub"
ABOUT = f"""
Two headless apps side by side, one with a single client and one with {CLIENTS}, each client with
{PATHS} paths. The time is the median `callPath` from an MCP host on stdio to an `MdpClient` and
back.
"""
COLUMNS = ("Clients on", "One client", f"{CLIENTS} clients", "Ratio", "Memory", "Added by them")


class Hub:
    def __init__(self, home, scheme, portal, cleanup):
        settings, self._ca_file = certificate(home) if scheme in ("wss", "https") else ({}, None)
        settings |= {"listen": f"127.0.0.1:{free_port()}", "call": "allow"}
        self._portal, self._cleanup = portal, cleanup
        self._url = f"{scheme}://{settings['listen']}"
        app = cleanup.enter_context(App(home))
        app.configure(tomlkit.dumps({"hub": settings}))
        self._auth = Auth(token=app.run("token", "create", "clients").stdout.strip())
        self.pid = app.start("--headless", stdout=DEVNULL, stderr=DEVNULL).pid
        wait_until(lambda: app.status()["hub"]["state"] == "listening", "the hub")
        self._host = cleanup.enter_context(Host(*app.relay_command()))
        self.add_client(0)

    def add_client(self, number):
        info = ClientInfo(f"client-{number}", f"Client {number}")
        client = MdpClient(self._url, info, auth=self._auth, ca_file=self._ca_file)
        for each in range(PATHS):
            about = f"Returns the parts of an item of kind {each}, newest first."
            path = f"/items/kind-{each}"
            client.expose(path, echo, method="POST", description=about, input_schema=SCHEMA)
        self._cleanup.enter_context(self._portal.wrap_async_context_manager(client))

    def calling(self):
        def check(result):
            assert json.loads(result["content"][0]["text"])["data"]["body"] == body, result

        call = {"clientId": "client-0", "method": "POST", "path": f"/items/kind-{PATHS - 1}"}
        body = {"id": "7"}
        return contender(partial(self._host.call_tool, "callPath", **call, body=body), check)


def measure(run, scheme):
    with start_blocking_portal() as portal, ExitStack() as cleanup:
        alone, crowded = (Hub(run.new_home(), scheme, portal, cleanup) for _ in range(2))
        contenders = {"alone": alone.calling(), "crowded": crowded.calling()}
        race(contenders, rounds=1)
        before = resident_bytes(crowded.pid)
        for number in range(1, CLIENTS):
            crowded.add_client(number)
        added = resident_bytes(crowded.pid) - before
        one, many = race(contenders, rounds=15, turn_seconds=0.05).values()
    return duration(one), duration(many), times(many / one), size(before), size(added)


def rows(run):
    for scheme in ("ws", "http", "wss", "https"):
        if run.wants(name := f"`{scheme}://`"):
            yield name, *measure(run, scheme)
