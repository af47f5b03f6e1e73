"""A real hub, with MCP hosts calling in over HTTP and MDP clients registered."""

import functools
import json
from contextlib import AsyncExitStack, asynccontextmanager

import mcp
import pytest

from deskgate.extension import Extension
from deskgate.gate.arguments import Arguments, given_in
from deskgate.gate.endpoint import Capability, Endpoint, Plan
from deskgate.hub.extension import Hub
from tests.support.gate import running
from tests.support.hub import RunningHub
from tests.support.ledger import Ledger

OWN = "here"
ERAS = ["legacy", "auto"]


class Given(Arguments, frozen=True):
    values: dict


def foreign(path, run=None, *, method="POST", schema=None, **fields):
    """An endpoint as a mount declares one. `run(arguments, context)` is async."""

    async def plan(arguments, context):
        async def carry_out():
            return await run(arguments.values, context) if run else {"text": path}

        return Plan(f"call {path}", (), carry_out)

    return Endpoint(
        *(method, path, f"About {path}.", Given, plan),
        schema=schema or {"type": "object"},
        read_arguments=lambda invocation: Given(given_in(invocation)),
        **{"direct": False, "cancellable": True, "foreign_result": True, **fields},
    )


class Extras(Extension):
    endpoints = ()

    def offer(self, *endpoints):
        self.endpoints = endpoints
        self.catalog_changed.tell(None)

    def capabilities(self):
        return [Capability(self.endpoints)]


class Agent:
    def __init__(self, client):
        self.client = client

    async def use(self, tool, /, **arguments):
        """The JSON that the tool answers with."""
        return json.loads((await self.client.call_tool(tool, arguments)).content[0].text)

    def call(self, client_id, method, path, **request):
        return self.use("callPath", clientId=client_id, method=method, path=path, **request)

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}


class Bridged(RunningHub):
    def __init__(self, harness, cleanup, ledger):
        super().__init__(harness, cleanup, None)
        self.ledger = ledger
        self.offer = self.service.extension(Extras).offer
        self.token_of = functools.cache(lambda name: self.token(name, call=True))

    async def configure(self, more="", **settings):
        await super().configure(f'[client]\nid = "{OWN}"\n{more}', **settings)

    def mcp_url(self, token="agent"):
        return f"{self.url()}/mcp?token={self.token_of(token)}"

    @asynccontextmanager
    async def agent(self, token="agent", **options):
        async with mcp.Client(self.mcp_url(token), cache=None, **options) as client:
            yield Agent(client)

    async def join(self, client_id, handlers=(), *, token="devices", **options):
        """Registers a client. `handlers` go by "METHOD /path"."""
        client = self.client(client_id, self.token_of(token), **options)
        client.unexpose("/echo")
        for address, handler in dict(handlers).items():
            method, path = address.split()
            client.expose(path, handler, method=method)
        await client.connect()
        return client

    async def history(self):
        return await self.service.latest_calls(1000)


@pytest.fixture(name="hub")
async def hub_fixture(tmp_path, caplog):
    """Allows calls to clients."""
    ledger = Ledger()
    async with (
        running(tmp_path, ledger.capabilities, extensions=lambda s: [Hub(s), Extras()]) as harness,
        AsyncExitStack() as cleanup,
    ):
        hub = Bridged(harness, cleanup, ledger)
        await hub.configure(call="allow")
        await hub.reaches("listening")
        yield hub
    logged = [each for each in caplog.get_records("call") if each.levelname == "ERROR"]
    assert not [each for each in logged if each.name != "deskgate.mdp.session"]  # the clients' own


def reason(outcome):
    return outcome.get("error", outcome)["details"]["reason"]
