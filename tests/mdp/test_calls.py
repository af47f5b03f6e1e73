import asyncio

import pytest

from deskgate import limits
from deskgate.mdp import Auth, CallError, Catalog, ClientInfo
from tests.support.waiting import eventually
from tests.support.watched_hub import WatchedHub


def reason(result):
    assert not result["ok"]
    return result["error"]["details"]["reason"]


async def test_a_call_arrives_whole(server, started):
    client = started(server, caller="mdp:work", hold_seconds=3)
    seen = []
    client.expose("/users/:id", seen.append, method="PUT")
    result = await server.call(
        "PUT", "/users/7", {"a": 1}, ["é"], headers={"h": "v"}, auth=Auth(token="t")
    )
    [call] = seen
    assert result == {"type": "callClientResult", "requestId": call.request_id, "ok": True}
    assert (call.params, call.queries, call.body) == ({"id": "7"}, {"a": 1}, ["é"])
    assert (call.headers, call.auth.token, call.client_id) == ({"h": "v"}, "t", "one")
    assert (call.caller, call.hold_seconds) == ("mdp:work", 3)


@pytest.mark.parametrize("body", [False, 0, "", [], {}, {"a": None}, "x" * 3_000_000], ids=type)
async def test_results_come_back_unchanged(server, client, body):
    assert (await server.call("POST", "/echo", body=body))["data"] == body


async def test_middleware_can_answer_and_be_removed(server, client):
    def refuse(invocation, call_next):
        raise CallError("denied", "No.")

    client.use_invocation_middleware(refuse)
    assert reason(await server.call("POST", "/echo")) == "denied"
    client.remove_invocation_middleware(refuse)
    assert (await server.call("POST", "/echo"))["ok"]


async def test_one_catalog_serves_two_servers(server, started):
    catalog = Catalog().expose("/who", lambda call: call.caller, method="GET")
    async with WatchedHub() as other:
        started(server, catalog=catalog, caller="a")
        started(other, ClientInfo("two", "Two"), catalog=catalog, caller="b")
        assert [(await each.call("GET", "/who"))["data"] for each in (server, other)] == ["a", "b"]


async def test_a_slow_call_delays_neither_calls_nor_pings(server, client):
    release = asyncio.Event()
    client.expose("/slow", lambda _: release.wait(), method="GET")
    slow = asyncio.create_task(server.call("GET", "/slow"))
    assert (await server.call("POST", "/echo", body=1))["data"] == 1
    server.hub.clients.get("one").link.outbox.put("ping", b'{"type":"ping","timestamp":1.5}')
    await eventually(lambda: {"type": "pong", "timestamp": 1.5} in server.messages)
    assert not slow.done()
    release.set()
    assert (await slow)["ok"]


@pytest.mark.parametrize("scheme", ["ws"])
async def test_a_flood_is_answered_busy(server, client):
    release = asyncio.Event()

    async def wait(_):
        await release.wait()

    client.expose("/slow", wait, method="GET")
    calls = [asyncio.create_task(server.call("GET", "/slow")) for _ in range(1000)]
    await eventually(lambda: sum(call.done() for call in calls) == 1000 - limits.CALLS_PER_CALLER)
    assert {reason(call.result()) for call in calls if call.done()} == {"busy"}
    release.set()
    assert sum(each["ok"] for each in await asyncio.gather(*calls)) == limits.CALLS_PER_CALLER


async def test_whatever_a_handler_does_the_caller_gets_an_answer(server, client, caplog):
    circular = []
    circular.append(circular)
    outcomes = [
        (object(), "failed", "cannot be written as JSON"),
        (circular, "failed", "cannot be written as JSON"),
        ("\ud800", "failed", "cannot be written as JSON"),
        ("x" * limits.MESSAGE_BYTES, "too_large", "over the limit of 16.0 MB"),
        (KeyError("unexpected"), "failed", "KeyError"),
        (asyncio.CancelledError(), "failed", "cancelled"),
        (CallError("exists", "\udcff is there.", thing=object()), "exists", "is there."),
    ]

    async def handler(invocation):
        outcome = outcomes[invocation.body][0]
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    client.expose("/odd", handler, method="POST")
    for index, (_, expected, words) in enumerate(outcomes):
        result = await server.call("POST", "/odd", body=index)
        assert reason(result) == expected
        assert words in result["error"]["message"]
    assert reason(await server.call("GET", "/absent")) == "not_found"
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [KeyError]
    assert len(server.registrations) == 1


CALL = b'{"type":"callClient","requestId":"r","clientId":"one","method":"POST","path":"/echo"'
SOUND_CALL = CALL + b"}"


async def test_bad_frames_with_an_id_are_answered(peer, peers_client):
    for frame, expected in [
        (b'{"type":"callClient","requestId":"r"}', "invalid"),
        (b'{"type":"novel","requestId":"r"}', "invalid"),
        (CALL + b',"query":3}', "invalid"),
        (CALL + b',"body":', "invalid"),
        (CALL + b',"body":1e999}', "invalid"),
        (CALL + b',"body":"\\ud800"}', "invalid"),
        (CALL + b',"body":"\xff"}', "invalid"),
        (CALL + b',"body":' + b"[" * 70 + b"]" * 70 + b"}", "too_large"),
        (CALL + b',"body":' + b"[" * 200_000 + b"]" * 200_000 + b"}", None),
    ]:
        result = await peer.ask(frame)
        assert (result["requestId"], result["error"]["code"]) == ("r", "bad_request")
        assert expected in (reason(result), None)
    assert len(peer.heard("registerClient")) == 1


@pytest.mark.parametrize("scheme", ["ws"])
async def test_a_binary_call_is_refused(peer, peers_client):
    assert "binary" in (await peer.ask(SOUND_CALL, binary=True))["error"]["message"]
    assert (await peer.ask(SOUND_CALL))["ok"]


async def test_bad_frames_without_an_id_are_logged_without_contents(peer, peers_client, caplog):
    frames = [
        b"private",
        b"",
        b"[" * 100_000,
        b'{"type":"private"}',
        b'{"type":"ping","timestamp":"private"}',
        b'{"type":"callClient","requestId":7}',
        b'{"type":"callClientResult","requestId":"private","ok":true}',
    ]
    for frame in frames:
        peer.send(frame)
    assert (await peer.ask(SOUND_CALL))["ok"]
    assert caplog.text.count("Dropped") == len(frames)
    assert "private" not in caplog.text
    assert len(peer.heard("registerClient")) == 1


async def test_an_oversized_frame_costs_only_a_reconnection(peer, peers_client):
    peer.send(b" " * (limits.MESSAGE_BYTES + 2000))
    await peers_client.reaches("connected", 2)
    assert "too large" in peers_client.seen("offline")[0].detail
    assert (await peer.ask(SOUND_CALL))["ok"]
