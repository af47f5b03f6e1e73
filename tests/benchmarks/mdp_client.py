"""Calls per second over a WebSocket: MdpClient against the official Python SDK.

    python tests/benchmarks/mdp_client.py PEER_PYTHON

PEER_PYTHON is the interpreter of an environment that has `modeldriveprotocol-client`.
Each client runs in a process of its own. The server here only counts answers, so that the
client is what is measured. Like the reference server, it offers no compression.
"""

import asyncio
import socket
import statistics
import subprocess
import sys
import time

IN_FLIGHT = 64
ROUNDS = 5
CASES = [("4 KB", 4096, 20_000), ("1 MB", 1 << 20, 256)]
LINE = 'The quick brown fox said "hello" and jumped over the lazy dog.\n'
CALL = b'{"type":"callClient","requestId":"%d","clientId":"b","method":"GET","path":"/read"}'


async def run_client(which, url, size):
    result = {"text": (LINE * size)[:size]}

    async def read(*_):
        return result

    if which == "deskgate":
        from deskgate.mdp import ClientInfo, MdpClient

        client = MdpClient(url, ClientInfo("b", "B"))
        client.expose("/read", read, method="GET")
        await client.connect()
    else:
        from modeldriveprotocol import ClientInfo, MdpClient

        client = MdpClient(url, ClientInfo(id="b", name="B"))
        client.expose_endpoint("/read", "GET", read)
        await client.connect()
        await client.register()
    await asyncio.Future()


def measure(connection, size, calls):
    from websockets.server import ServerProtocol

    protocol = ServerProtocol(max_size=None)

    def exchange():
        connection.sendall(b"".join(protocol.data_to_send()))
        data = connection.recv(1 << 20)
        assert data, "the client hung up"
        protocol.receive_data(data)
        return protocol.events_received()

    protocol.send_response(protocol.accept(exchange()[0]))
    began = None
    sent = answered = 0
    while answered < calls:
        for frame in exchange():
            if len(frame.data) > size:
                answered += 1
            elif b'"ping"' in frame.data:
                protocol.send_text(bytes(frame.data).replace(b"ping", b"pong"))
            else:
                assert b"registerClient" in frame.data, frame.data
                began = time.perf_counter()
        while began and sent < min(calls, answered + IN_FLIGHT):
            protocol.send_text(CALL % sent)
            sent += 1
    return calls / (time.perf_counter() - began)


def calls_per_second(python, which, size, calls):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        url = f"ws://127.0.0.1:{listener.getsockname()[1]}"
        with subprocess.Popen([python, __file__, which, url, str(size)]) as client:
            try:
                with listener.accept()[0] as connection:
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    return measure(connection, size, calls)
            finally:
                client.kill()


def compare(peer_python):
    pythons = {"deskgate": sys.executable, "official": peer_python}
    for label, size, calls in CASES:
        rounds = [
            [calls_per_second(python, which, size, calls) for which, python in pythons.items()]
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"{label}: deskgate {ours:,.0f}/s, official {theirs:,.0f}/s, {ours / theirs:.2f}x")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [peer_python]:
            compare(peer_python)
        case [which, url, size]:
            asyncio.run(run_client(which, url, int(size)))
        case _:
            sys.exit(__doc__)
