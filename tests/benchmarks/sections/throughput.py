import json
import sys
from pathlib import Path

from tests.benchmarks.cases.case import WHOLE
from tests.benchmarks.mdp_servers import WebSocketServer
from tests.benchmarks.report import COMPARED, KB, MB, US, against, compared, faster, rate
from tests.benchmarks.stage import Stage
from tests.benchmarks.timing import race
from tests.support import peers

IN_FLIGHT = 64
ROUNDS = 7
CLIENT = Path(__file__).parents[1] / "mdp_client.py"

TITLE = "MDP calls a second"
ABOUT = f"""
Over a loopback WebSocket with {IN_FLIGHT} in flight, from a minimal server that decodes the answers
only afterwards. `MdpClient` alone and the official Python SDK return a text that they hold in
memory. With the gate, the app decides and logs each call and reads the file.
"""
COLUMNS = COMPARED

# What is read: its size, the calls in a turn, and the targets alone and with the gate.
LOADS = {
    "4 KB": (4 * KB, 3000, faster(2, "SDK"), faster(1, "SDK")),
    "1 MB": (MB, 128, against("SDK"), against("SDK")),
}


def flooding(server, path, count):
    text = path.read_text(encoding="utf-8")
    arguments = {"path": str(path)} | (WHOLE if len(text) > 4 * KB else {})

    def once(watch):
        calls = [server.new_call("GET", "/files/read", arguments) for _ in range(count)]
        results = []
        with watch:
            for call in calls[:IN_FLIGHT]:
                server.send(call)
            for call in calls[IN_FLIGHT:]:
                results.append(server.next_result())
                server.send(call)
            results += [server.next_result() for _ in range(IN_FLIGHT)]
        unanswered = {json.loads(call)["requestId"] for call in calls}
        for result in map(json.loads, results):
            assert result["ok"] and result["data"]["text"] == text, result.get("error")
            unanswered.remove(result["requestId"])

    return once


def measure(run, size, count):
    """Seconds a call."""
    path = run.inputs.file(size)
    pythons = {"deskgate": sys.executable, "sdk": peers.python_with(peers.MDP_SDK)}
    with Stage(run) as stage:
        servers = {name: stage.enter_context(WebSocketServer()) for name in (*pythons, "gate")}
        for name, python in pythons.items():
            stage.desktop.start(python, "-P", CLIENT, name, servers[name].url, path)
        stage.configure(servers={"ws": {"url": servers["gate"].url}})
        stage.start()
        for server in servers.values():
            server.await_client()
        contenders = {name: flooding(server, path, count) for name, server in servers.items()}
        return {name: each / count for name, each in race(contenders, ROUNDS).items()}


def rows(run):
    for load, (size, count, alone, gated) in LOADS.items():
        lines = {
            f"Read {load}, `MdpClient` alone": ("deskgate", alone),
            f"Read {load}, with the gate": ("gate", gated),
        }
        if run.wants(*lines):
            seconds = measure(run, size, count)
            for name, (ours, target) in lines.items():
                if run.wants(name):
                    costs = {US: seconds[ours], "SDK": seconds["sdk"]}
                    yield compared(name, costs, target, lambda each: rate(1 / each))
