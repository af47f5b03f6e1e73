"""The ways in, each as `call(method, path, arguments)`, which many threads may use at once.

An answer is `{"ok", "data" or "error"}`, or None for a closed connection.
"""

import json
import threading
from concurrent.futures import Future

from deskgate.hub.access import HubTokens
from tests.soak.subject import Subject
from tests.support.host import Host
from tests.support.hub_app import free_port
from tests.support.waiting import PATIENCE

CLIENT_ID = "subject"


class Unreachable(Exception):
    """The call never reached the app."""


class CommandLine:
    name = "cli"

    def __init__(self, app):
        self._app = app

    def call(self, method, path, arguments):
        return self._app.call(method, path, **arguments)

    def give_up(self, method, path, arguments):
        self._app.begin_call(method, path, **arguments).close()


class McpHost(Host):
    """Behind a real relay. `strays` are answers that nobody was waiting for, such as a second."""

    def __init__(self, app, name):
        super().__init__(*app.relay_command(), name=name)
        self.name, self.strays = f"mcp:{name}", []
        self._sending, self._waiting = threading.Lock(), {}
        threading.Thread(target=self._sort_answers, daemon=True).start()

    def call(self, method, path, arguments):
        result = self._send(method, path, arguments)[1].result(PATIENCE)["result"]
        fields, *texts = (block["text"] for block in result["content"])
        if path.startswith("/mcp/"):
            return json.loads(fields)
        if result.get("isError"):
            return {"ok": False, "error": json.loads(fields)}
        return {"ok": True, "data": json.loads(fields) | ({"text": texts[0]} if texts else {})}

    def give_up(self, method, path, arguments):
        request_id, _ = self._send(method, path, arguments)
        with self._sending:
            self.notify("notifications/cancelled", {"requestId": request_id})

    def _send(self, method, path, arguments):
        tool = path[1:].replace("/", "_")
        if path.startswith("/mcp/"):
            tool = "callPath"
            arguments = {"clientId": CLIENT_ID, "method": method, "path": path, "body": arguments}
        with self._sending:
            request_id = self.begin_tool(tool, **arguments)
            answer = self._waiting[request_id] = Future()
        return request_id, answer

    def _sort_answers(self):
        for message in map(json.loads, self.process.stdout):
            if "method" not in message:
                with self._sending:
                    waiting = self._waiting.pop(message["id"], None)
                if waiting:
                    waiting.set_result(message)
                else:
                    self.strays.append(message)


class MdpServer(Subject):
    """A second Deskgate, whose hub the app dials."""

    def __init__(self, home, scheme):
        address = f"127.0.0.1:{free_port()}"
        super().__init__(home, f'[hub]\nlisten = "{address}"\ncall = "allow"\n')
        self.scheme, self.name, self.url = scheme, f"mdp:{scheme}", f"{scheme}://{address}"
        self.token = HubTokens(self.locations).create("subject", may_call=False)

    def call(self, method, path, arguments):
        try:
            connection = self._forward(method, path, arguments)
        except OSError:
            raise Unreachable from None
        answer = self.finish(connection)
        if answer and answer["ok"]:
            return {"ok": True, "data": answer["data"]["data"]}
        if answer and "There is no client" in answer["error"]["message"]:
            raise Unreachable
        return answer

    def give_up(self, method, path, arguments):
        try:
            self._forward(method, path, arguments).close()
        except OSError:
            raise Unreachable from None

    def _forward(self, method, path, arguments):
        call = {"client": CLIENT_ID, "method": method, "path": path, "body": arguments}
        return self.begin_call("POST", "/hub/call", **call)
