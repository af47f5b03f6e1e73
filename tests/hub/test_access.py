"""The hub's tokens, and the commands that manage them."""

import json
import stat

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from deskgate.hub.access import HubTokens
from deskgate.locations import Locations
from deskgate.tokens import TokenError, Tokens
from tests.support.app import App
from tests.support.hub import (
    free_port,
    hub_fixture,  # noqa: F401
    registration,
)
from tests.support.systems import WINDOWS
from tests.support.waiting import PATIENCE, wait_until


def test_only_a_digest_is_kept(tmp_path):
    locations = Locations.under(tmp_path)
    token = HubTokens(locations).create("agent", may_call=True)
    file = locations.data / "hub-tokens.json"
    assert token not in file.read_text()
    assert WINDOWS or stat.S_IMODE(file.stat().st_mode) == 0o600
    tokens = HubTokens(locations)
    tokens.load()
    assert (tokens.find(token).name, tokens.find(token).may_call) == ("agent", True)
    for wrong in ("", token[:-1], token + "\ud800", tokens.find(token).digest):
        assert tokens.find(wrong) is None


async def test_names_are_shared_with_the_keyring(tmp_path, monkeypatch):
    monkeypatch.setattr("deskgate.system.keyrings.system_keyring", lambda: None)
    locations = Locations.under(tmp_path)
    tokens = HubTokens(locations)
    tokens.create("agent", may_call=False)
    (locations.data / "tokens.json").write_text('{"version": 1, "names": ["work"]}')
    for name, why in (("agent", "of the hub"), ("work", "in the keyring"), ("a b", "letters")):
        with pytest.raises(TokenError, match=why):
            tokens.create(name, may_call=True)
    with pytest.raises(TokenError, match="of the hub"):
        await Tokens(locations).set("agent", "secret")
    with pytest.raises(TokenError, match="no token"):
        tokens.remove("work")


@pytest.mark.parametrize(("content", "why"), [("{", "cannot be read"), ('{"version":2}', "newer")])
async def test_a_file_that_cannot_be_used_lets_nobody_in_and_is_left_alone(hub, content, why):
    await hub.registered("editor", hub.token())
    file = hub.service.locations.data / "hub-tokens.json"
    file.write_text(content)
    hub.service.token_changed("guest")
    assert not hub.clients
    assert why in hub.service.status().problems[0]
    with pytest.raises(TokenError, match=why):
        hub.token("another")
    assert file.read_text() == content


def test_the_commands_with_the_app_stopped_and_running(home):
    port = free_port()
    with App(home) as app:
        rule = "[[rules]]\ndecision = 'allow'\naction = 'hub.call'\ncaller = 'token:agent'"
        app.configure(f"[hub]\nlisten = '127.0.0.1:{port}'\n{rule}")
        (early,) = app.run("token", "create", "editor").stdout.split()
        app.start()
        created = app.run("token", "create", "agent", "--call")
        assert "allow rules for token:agent" in created.stderr
        listed = json.loads(app.run("token", "list", "--json").stdout)
        assert [(each["name"], each["call"]) for each in listed] == [
            ("agent", True),
            ("editor", False),
        ]
        wait_until(lambda: app.status()["hub"]["state"] == "listening")
        url = f"ws://127.0.0.1:{port}/?token="
        with (
            connect(url + early, proxy=None) as editor,
            connect(url + created.stdout.strip(), proxy=None),
        ):
            editor.send(registration("editor"))
            assert app.run("token", "remove", "editor").returncode == 0
            with pytest.raises(ConnectionClosed, match="removed"):
                editor.recv(PATIENCE)
