import signal
from asyncio import to_thread

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import eventually, wait_until
from tests.support.watched_hub import WatchedHub

SECRET = "s3cret-value"


@pytest.fixture
def session(home):
    with Desktop(home, display=False) as session:
        yield session


@pytest.fixture
def app(home, session):
    with App(home, session.env) as app:
        yield app


async def server_says(app, text):
    await to_thread(wait_until, lambda: text in app.status()["servers"][0]["detail"], text)


def test_set_list_and_remove(app, session, home):
    session.start_keyring()
    assert app.run("token", "set", "work", input=f"\ufeff{SECRET}\r\n").returncode == 0
    assert session.run("secret-tool", "lookup", "username", "work").stdout == SECRET
    assert app.run("token", "list").stdout == "work\n"
    assert App(home, session.env, separate=False).run("token", "list").stdout == ""
    assert "empty" in app.run("token", "set", "other").stderr
    assert app.run("token", "remove", "work").returncode == 0
    assert session.run("secret-tool", "lookup", "username", "work").stdout == ""
    assert "no token" in app.run("token", "remove", "work").stderr


def test_without_a_keyring_nothing_is_stored(app, home):
    done = app.run("token", "set", "work", input=SECRET)
    assert (done.returncode, "keyring is not available" in done.stderr) == (1, True)
    assert app.run("token", "list").stdout == ""
    assert not any(SECRET.encode() in each.read_bytes() for each in home.rglob("*.*"))


async def test_the_connection_says_what_it_lacks_and_recovers(app, session, home):
    async with WatchedHub() as server:
        app.configure(f'[servers.work]\nurl = "{server.url}"\ntoken = "work"')
        await to_thread(app.start)
        await server_says(app, "keyring is not available")
        await to_thread(session.start_keyring)
        await server_says(app, "deskgate token set work")
        assert server.registrations == []
        secrets = (server.token, server.hub.token("second"))
        for number, secret in enumerate(secrets, start=1):
            await to_thread(app.run, "token", "set", "work", input=secret)
            await eventually(lambda number=number: len(server.registrations) == number)
            assert server.authorizations[-1] == f"Bearer {secret}"
        await server.call("GET", "/files/folders")
        await to_thread(app.run, "stop")
    files = [each for each in home.rglob("*") if each.is_file()]
    assert not any(secret.encode() in each.read_bytes() for each in files for secret in secrets)


async def test_a_locked_or_silent_keyring_stops_nothing(app, session):
    keyring = session.start_keyring()
    async with WatchedHub() as server:
        app.run("token", "set", "work", input=server.token)
        app.configure(f'[servers.work]\nurl = "{server.url}"\ntoken = "work"')
        keyring.send_signal(signal.SIGSTOP)
        process = await to_thread(app.start)
        await server_says(app, "not answering")
        assert (await to_thread(app.call, "GET", "/files/folders"))["ok"]
        await to_thread(app.run, "stop")
        assert process.wait(15) == 0

        keyring.send_signal(signal.SIGCONT)
        session.lock_keyring()
        await to_thread(app.start)
        await server_says(app, "locked")
        session.stop(keyring)
        await to_thread(session.start_keyring)
        await eventually(lambda: server.authorizations == [f"Bearer {server.token}"])
