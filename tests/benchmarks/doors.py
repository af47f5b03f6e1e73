"""The ways in. `call(method, path, arguments, watch)` gives the data of a call that succeeds.

The watch runs from before the request is encoded until the answer is decoded.
"""

import http.client
import itertools
import json
import time
from contextlib import closing

from tests.benchmarks.mdp_servers import HttpLoopServer, WebSocketServer
from tests.benchmarks.timing import UNWATCHED
from tests.support.hub_app import free_port
from tests.support.waiting import wait_until

MCP_VERSION = "2025-11-25"
REUSABLE_SECONDS = 2  # the hub closes an idle connection soon after


class CommandLine:
    def __init__(self, app):
        self._app = app

    def call(self, method, path, arguments, watch):
        with watch:
            answer = self._app.call(method, path, **arguments)
        assert answer["ok"], answer
        return answer["data"]


class Mdp:
    def __init__(self, server):
        self._server = server

    def call(self, method, path, arguments, watch):
        with watch:
            self._server.send(self._server.new_call(method, path, arguments))
            answer = json.loads(self._server.next_result())
        assert answer["ok"], answer
        return answer["data"]


class Mcp:
    def __init__(self, host):
        self._host = host

    def call(self, _method, path, arguments, watch):
        tool = path[1:].replace("/", "_").replace("-", "_")
        with watch:
            result = self._host.call_tool(tool, **arguments)
        return data_of(result)


def data_of(result):
    """A Deskgate tool's result, in the shape that the other doors give."""
    assert not result.get("isError"), result
    fields, *blocks = result["content"]
    data = json.loads(fields["text"])
    for block in blocks:
        data |= {"text": block["text"]} if "text" in block else {"image": {"base64": block["data"]}}
    return data


class HttpHost:
    """An MCP host on streamable HTTP, with a session and one connection."""

    def __init__(self, port, token):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self._ids, self._used_at = itertools.count(), 0
        self._headers = {
            "authorization": f"Bearer {token}",
            "content-type": "application/json",
            "accept": "application/json, text/event-stream",
            "mcp-protocol-version": MCP_VERSION,
        }
        info = {"name": "benchmark", "version": "1"}
        params = {"protocolVersion": MCP_VERSION, "capabilities": {}, "clientInfo": info}
        response, _ = self._post(id=next(self._ids), method="initialize", params=params)
        self._headers["mcp-session-id"] = response.getheader("mcp-session-id")
        self._post(method="notifications/initialized")

    def close(self):
        self._connection.close()

    def call_tool(self, tool, /, **arguments):
        params = {"name": tool, "arguments": arguments}
        _, body = self._post(id=next(self._ids), method="tools/call", params=params)
        return json.loads(body.rpartition(b"\ndata:")[2])["result"]

    def _post(self, **message):
        if time.monotonic() - self._used_at > REUSABLE_SECONDS:
            self.close()
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._connection.request("POST", "/mcp", body, self._headers)
        response = self._connection.getresponse()
        body = response.read()
        assert response.status < 300, body
        self._used_at = time.monotonic()
        return response, body


NAMES = ("MDP WebSocket", "MDP HTTP loop", "MCP stdio", "MCP HTTP", "CLI")


def start_with_every_door(stage):
    """Starts the app, and gives the doors by name."""
    servers = [stage.enter_context(kind()) for kind in (WebSocketServer, HttpLoopServer)]
    port = free_port()
    stage.configure(
        servers={each.scheme: {"url": each.url} for each in servers},
        hub={"listen": f"127.0.0.1:{port}"},
    )
    token = stage.app.run("token", "create", "benchmark", "--call").stdout.strip()
    stage.start()
    doors = [Mdp(each) for each in servers]
    for server, door in zip(servers, doors, strict=True):
        server.await_client()
        door.call("GET", "/files/folders", {}, UNWATCHED)  # answers the ping that confirms it
    wait_until(lambda: stage.app.status()["hub"]["state"] == "listening", "the hub")
    over_http = stage.enter_context(closing(HttpHost(port, token)))
    doors += [Mcp(stage.host()), Mcp(over_http), CommandLine(stage.app)]
    return dict(zip(NAMES, doors, strict=True))
