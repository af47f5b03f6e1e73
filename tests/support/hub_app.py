"""A hub in a process of its own. It imports nothing of Deskgate, so the packages can use it too."""

import json
import socket
from contextlib import contextmanager

from tests.support.app import BIN, App
from tests.support.host import Host
from tests.support.waiting import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        return placeholder.getsockname()[1]


class HubApp:
    def __init__(self, app, host, url):
        self.app, self.host, self.url = app, host, url
        self.token = app.run("token", "create", "guest").stdout.strip()

    def clients(self):
        """As an MCP host on the hub sees them, without the hub itself."""
        return self.host.call("listClients", max_bytes=1_000_000)["clients"][1:]

    def begin_call(self, method, path, **request):
        """To the only client. `host.outcome` gives the result."""
        [client] = wait_until(self.clients, "a client")
        request |= {"clientId": client["id"], "method": method, "path": path}
        return self.host.begin_tool("callPath", **request)

    def call(self, method, path, **request):
        return self.host.outcome(self.begin_call(method, path, **request))


@contextmanager
def hub_app(home, *, bin_folder=BIN, **settings):
    """Headless, and it allows calls to its clients. `settings` are keys of [hub]."""
    home.mkdir(exist_ok=True)
    settings = {"listen": f"127.0.0.1:{free_port()}", "call": "allow", **settings}
    with App(home, bin_folder=bin_folder) as app:
        app.configure("[hub]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items()))
        app.start("--headless")
        wait_until(lambda: app.status()["hub"]["state"] == "listening", "the hub")
        with Host(*app.relay_command()) as host:
            yield HubApp(app, host, app.status()["hub"]["url"].replace("http", "ws"))
